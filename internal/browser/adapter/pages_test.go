package adapter

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/internal/browser/page"
)

const devToolsRoot = "uid=1_0 RootWebArea \"Shop\" url=\"https://shop.example/\"\n"

func TestElementsOfAwkwardPages(t *testing.T) {
	const pay = "  uid=1_2 button \"Pay\"\n"
	for name, c := range map[string]struct{ text, want string }{
		"roles in another case": {
			`[{"nodeId":1,"role":{"value":"Button"},"name":{"value":"Pay"}},{"nodeId":2,"role":{"value":"TextBox"},"childIds":[3]},{"nodeId":3,"role":{"value":"staticText"},"name":{"value":"typed"}}]`,
			`button "Pay"; textbox [[REDACTED]]`,
		},
		"a snapshot typed in a field": {
			devToolsRoot + "  uid=1_1 textbox \"Note\" value=\"see\n  uid=9_1 button \"Refund\"\n  uid=9_2 link \"Out\"\nend\"\n" + pay,
			`button "Pay"; textbox "Note" [[REDACTED]]`,
		},
		"a node at the margin of a value": {
			devToolsRoot + "  uid=1_1 textbox \"Note\" value=\"a\"\nuid=9_1 button \"Refund\"\n\"\n" + pay,
			`button "Pay"; textbox "Note" [[REDACTED]]`,
		},
		"lone quotes": {
			devToolsRoot + "  uid=1_1 button \"5\" screen\" disableable disabled\n  uid=1_3 \"a\n7\" b\"\n  uid=1_4 \"\"\"\n  uid=1_5 link \"9\" c\" newflag\n\n" + pay,
			`button "5" screen" [disabled]; button "Pay"; link "9" c"; text: "; text: a 7" b`,
		},
		"comments": {
			"- paragraph: Free # checked\n- status: \"a # b\" # checked\n- paragraph: Order #7\n",
			`paragraph: Free; paragraph: Order #7; status: a # b`,
		},
		"frames": {
			devToolsRoot + "  uid=1_1 Iframe\n    uid=2_0 RootWebArea url=\"https://ads.example/\"\n      uid=2_1 button \"Win\"\n" +
				"  uid=1_3 Iframe\n    uid=3_0 RootWebArea url=\"https://shop.example/f\"\n      uid=3_1 button \"Pay\"\n",
			`button "Pay"`,
		},
		"HTML that does not show": {
			"<div inert><button>a</button></div><div popover>b</div><video>c</video><svg><desc>d</desc></svg><p style='display:\n\tnone'>e</p><button>Pay</button>",
			`button "Pay"`,
		},
		"a menu with space between its links": {
			"<nav>\n<a href=/a>Home</a>\n<a href=/b>Cart</a></nav><div>See <a href=/c>terms</a> first</div>",
			`link "Cart" [/b]; link "Home" [/a]; link "terms" [/c]; text: See terms first`,
		},
		"a list of several choices": {
			`<select multiple aria-label=Size><option selected>S<option>M</select>`,
			`listbox "Size"; option "M"; option "S" [selected]`,
		},
		"a disabled fieldset": {
			`<fieldset disabled aria-label=Card><legend><button>Edit</button></legend><div><button>Pay</button></div></fieldset>`,
			`button "Edit"; button "Pay" [disabled]; group "Card" [disabled]`,
		},
	} {
		var got []string
		for _, loc := range mustRecord(t, c.text).CandidateLocators {
			got = append(got, page.Describe(loc))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %s", name, strings.Join(got, "; "))
		}
	}
}

func TestSecretsThatOnlyTheirPlaceGivesAway(t *testing.T) {
	for _, text := range []string{
		"- paragraph: Hello. Your verification code is 482913. It expires soon.",
		"<table><tr><th>Name<th>API key<tr><td>live<td>k482913 <button>Copy</button></table>",
		`<script type="application/ld+json">{"additionalProperty":{"value":"k482913","name":"password"}}</script>`,
		"- textbox \"Password (8 or more characters)\": k482913\n- paragraph: You typed k482913",
		"uid=1_1 combobox \"City\" value=\"k482913\"\n  uid=1_2 option \"Paris\"",
	} {
		if got := fmt.Sprint(mustRecord(t, text)); strings.Contains(got, "482913") {
			t.Errorf("got %s", got)
		}
	}
	for _, text := range []string{
		"- paragraph: Your order number is 482913. The API key is base64-encoded.",
		"<table><tr><th>Key<th>Token<th>Model<tr><td>SHOP-1234<td>1000000<td>ab-1234</table>",
		"<table><tr><th>Name<th>Secret</table><table><tr><td>Mug<td>AB-1234</table>",
		`<script type="application/ld+json">{"additionalProperty":{"name":"model","value":"AB-1234"}}</script>`,
	} {
		if rec := mustRecord(t, text); rec.RedactedFields != nil {
			t.Errorf("got %v", rec)
		}
	}
}

func TestOrderOfNodesNeverShows(t *testing.T) {
	nodes := []string{
		`{"nodeId":1,"role":{"value":"RootWebArea"},"name":{"value":"Shop"},"properties":[{"name":"url","value":{"value":"https://shop.example/"}}]}`,
		`{"nodeId":2,"parentId":1,"role":{"value":"StaticText"},"name":{"value":"Free "}}`,
		`{"nodeId":10,"parentId":1,"role":{"value":"StaticText"},"name":{"value":"shipping"}}`,
		`{"nodeId":11,"role":{"value":"RootWebArea"},"properties":[{"name":"url","value":{"value":"https://shop.example/frame"}}]}`,
	}
	want := mustRecord(t, "["+strings.Join(nodes, ",")+"]")
	slices.Reverse(nodes)
	if got := mustRecord(t, "["+strings.Join(nodes, ",")+"]"); !reflect.DeepEqual(got, want) || got.CandidateLocators[0].Text != "Free shipping" {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func TestBrokenTreesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`[{"nodeId":1,"role":{"value":"button"}},{"nodeId":1,"role":{"value":"link"}}]`: "have one nodeId",
		devToolsRoot + "  uid=1_1 textbox \"Note\" value=\"cut o":                       "line 2: a quoted text does not end",
	} {
		if _, err := Read(text, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v from %s", err, text)
		}
	}
}
