package chromium

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sayswho-dev/sayswho/internal/origin"
)

// settling is how long a loaded page may keep the network busy before it is
// read all the same.
const settling = 3 * time.Second

// An event has the members that we use of all the events that we handle.
type event struct {
	Name         string `json:"name"`
	FrameID      string `json:"frameId"`
	RequestID    string `json:"requestId"`
	ResourceType string `json:"resourceType"`
	Request      struct {
		URL string `json:"url"`
	} `json:"request"`
}

// A reply has the members that we use of all the replies that we read.
type reply struct {
	Product   string    `json:"product"`
	TargetID  string    `json:"targetId"`
	SessionID string    `json:"sessionId"`
	ErrorText string    `json:"errorText"`
	FrameTree frameTree `json:"frameTree"`
	ContextID int       `json:"executionContextId"`
	Result    struct {
		Value struct {
			HTML   string `json:"html"`
			Status int    `json:"status"`
		} `json:"value"`
	} `json:"result"`
}

type frameTree struct {
	Frame struct {
		ID          string `json:"id"`
		URL         string `json:"url"`
		Fragment    string `json:"urlFragment"`
		Origin      string `json:"securityOrigin"`
		Unreachable string `json:"unreachableUrl"`
	} `json:"frame"`
	Children []frameTree `json:"childFrames"`
}

// A visit is one page in one browser.
type visit struct {
	*conn
	origins []string
	blocked map[string]bool
	// frame is the id of both the page and its main frame.
	frame, session string
	// documents counts those that the main frame has held.
	documents    int
	loaded, idle bool
}

func (v *visit) run(address string) (*Capture, error) {
	version, err := v.call("", "Browser.getVersion", nil)
	if err == nil {
		err = v.open()
	}
	if err != nil {
		return nil, err
	}
	went, err := v.call(v.session, "Page.navigate", params{"url": address})
	if err != nil {
		return nil, err
	}
	if went.ErrorText != "" {
		return nil, fmt.Errorf("the browser could not load the page: %s", went.ErrorText)
	}
	for {
		if err := v.settle(); err != nil {
			return nil, err
		}
		before := v.documents
		capture, err := v.capture()
		if _, left := errors.AsType[*LeftError](err); v.documents != before && !left && !errors.Is(err, errClosed) {
			continue // a script went elsewhere while we read
		}
		if err == nil {
			_, capture.Version, _ = strings.Cut(version.Product, "/")
		}
		return capture, err
	}
}

// open makes a blank page. Requests are held at the browser, not at the page, so
// that those of frames, workers and pop-ups are held too.
func (v *visit) open() (err error) {
	do := func(session, method string, args params) (r reply) {
		if err == nil {
			r, err = v.call(session, method, args)
		}
		return r
	}
	do("", "Fetch.enable", nil)
	do("", "Browser.setDownloadBehavior", params{"behavior": "deny"})
	v.frame = do("", "Target.createTarget", params{"url": "about:blank"}).TargetID
	v.session = do("", "Target.attachToTarget", params{"targetId": v.frame, "flatten": true}).SessionID
	do(v.session, "Page.enable", nil)
	do(v.session, "Inspector.enable", nil)
	do(v.session, "Page.setLifecycleEventsEnabled", params{"enabled": true})
	v.loaded, v.idle = false, false // those were the blank page's
	return err
}

// settle waits until the page has loaded and the network is quiet.
func (v *visit) settle() error {
	var patience <-chan time.Time
	for !v.loaded || !v.idle {
		if !v.loaded {
			patience = nil
		} else if patience == nil {
			patience = time.After(settling)
		}
		m, err := v.receive(patience)
		if err != nil || m.ID == 0 && m.Method == "" {
			return err
		}
		if err := v.handle(m); err != nil {
			return err
		}
	}
	return nil
}

// readDocument runs apart from the page's scripts, on a copy that they cannot see.
const readDocument = `(() => {
	const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
	const copies = copy.querySelectorAll("*");
	document.documentElement.querySelectorAll("*").forEach((element, i) => {
		const style = getComputedStyle(element);
		if (style.display === "none" || style.visibility === "hidden") copies[i].setAttribute("hidden", "");
	});
	return {html: "<!doctype html>" + copy.outerHTML, status: performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0};
})()`

func (v *visit) capture() (*Capture, error) {
	frames, err := v.call(v.session, "Page.getFrameTree", nil)
	if err != nil {
		return nil, err
	}
	main := frames.FrameTree.Frame
	if at, _ := origin.Of(main.URL); main.Unreachable != "" || !slices.Contains(v.origins, at) {
		return nil, errors.New("the browser could not load the page that this one leads to")
	}
	c := &Capture{URL: main.URL + main.Fragment}
	for queue := []frameTree{frames.FrameTree}; len(queue) > 0; queue = queue[1:] {
		if queue[0].Frame.Origin != main.Origin && queue[0].Frame.URL != "about:srcdoc" {
			continue
		}
		tree, err := v.exchange(v.session, "Accessibility.getFullAXTree", params{"frameId": queue[0].Frame.ID})
		if err != nil {
			return nil, err
		}
		c.Trees, queue = append(c.Trees, string(tree)), append(queue, queue[0].Children...)
	}
	world, err := v.call(v.session, "Page.createIsolatedWorld", params{"frameId": v.frame})
	if err != nil {
		return nil, err
	}
	document, err := v.call(v.session, "Runtime.evaluate", params{"expression": readDocument, "contextId": world.ContextID, "returnByValue": true})
	if err != nil {
		return nil, err
	}
	if c.HTML = document.Result.Value.HTML; document.Result.Value.Status >= 400 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("the server answered with status %d", document.Result.Value.Status))
	}
	for _, at := range slices.Sorted(maps.Keys(v.blocked)) {
		c.Warnings = append(c.Warnings, "requests to "+at+" were blocked, since it is not an allowed origin")
	}
	return c, nil
}

func (v *visit) call(session, method string, args params) (r reply, err error) {
	result, err := v.exchange(session, method, args)
	if err == nil && unmarshal(result, &r) != nil {
		err = fmt.Errorf("cannot read the browser's reply to %s", method)
	}
	return r, err
}

// exchange gives a command, and handles events until its result comes.
func (v *visit) exchange(session, method string, args params) ([]byte, error) {
	id, err := v.send(session, method, args)
	for err == nil {
		var m message
		switch m, err = v.receive(nil); {
		case err != nil:
		case m.ID != id:
			err = v.handle(m)
		case m.Error != nil:
			err = fmt.Errorf("the browser refused %s: %s", method, m.Error.Message)
		default:
			return m.Result, nil
		}
	}
	return nil, err
}

func (v *visit) handle(m message) (err error) {
	switch e := m.Params; m.Method {
	case "Fetch.requestPaused":
		return v.admit(e)
	case "Page.javascriptDialogOpening":
		_, err = v.send(v.session, "Page.handleJavaScriptDialog", params{"accept": false})
	case "Inspector.targetCrashed":
		err = errors.New("the page crashed the browser")
	case "Page.lifecycleEvent":
		switch {
		case e.FrameID != v.frame:
		case e.Name == "init":
			v.documents, v.loaded, v.idle = v.documents+1, false, false
		case e.Name == "load":
			v.loaded = true
		case e.Name == "networkIdle":
			v.idle = true
		}
	}
	return err
}

// admit lets a request go only to an allowed origin. Each hop of a redirect is
// a request of its own, so none is followed out.
func (v *visit) admit(e event) error {
	at, err := origin.Of(e.Request.URL)
	if err == nil && slices.Contains(v.origins, at) {
		_, err = v.send("", "Fetch.continueRequest", params{"requestId": e.RequestID})
		return err
	}
	if err != nil {
		at = "an address that is not http or https"
	} else if e.FrameID != "" {
		v.blocked[at] = true // the browser's own requests have no frame
	}
	_, err = v.send("", "Fetch.failRequest", params{"requestId": e.RequestID, "errorReason": "BlockedByClient"})
	if e.ResourceType == "Document" && e.FrameID == v.frame {
		return &LeftError{at}
	}
	return err
}
