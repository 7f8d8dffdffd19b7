package cite_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sayswho-dev/sayswho/cite"
)

// rows is a source that is no file: each of its passages stands alone.
type rows []string

func (r rows) Select(context.Context, cite.Selector) (passages []cite.Passage, _ error) {
	for i, text := range r {
		passages = append(passages, cite.Passage{At: cite.Location{Path: fmt.Sprint("row ", i)}, Text: text, Kind: cite.Prose})
	}
	return passages, nil
}

func ExampleNewResolver() {
	table := rows{"the pump is idle", "the valve is open"}
	resolver := cite.NewResolver(func(context.Context, cite.Pin) (cite.Source, error) { return table, nil })
	for _, quote := range []string{"valve is open", "idle the valve", "is"} {
		f, _ := resolver.Resolve(context.Background(), cite.Citation{Pin: cite.Pin{Origin: "table"}, Quote: quote})
		fmt.Println(f.Code())
	}
	// Output:
	// match
	// not_found
	// ambiguous
}

func ExampleResolver_Recheck() {
	ctx := context.Background()
	over := func(text string) *cite.Resolver {
		return cite.NewResolver(func(_ context.Context, pin cite.Pin) (cite.Source, error) {
			return cite.NewText(pin.Path, text, cite.Code), nil
		})
	}
	cited := cite.Citation{Pin: cite.Pin{Path: "limits.ini"}, Where: cite.Selector{Lines: []cite.Span{{Start: 2, End: 2}}}}
	record, _ := over("[retry]\nattempts = 3\n").Record(ctx, cited)

	later := over("[retry]\nattempts = 3\npause = 2s\n")
	f, _ := later.Recheck(ctx, record)
	passages, _ := later.Select(ctx, cited)
	fmt.Println(f.Drift.Status, passages[0].Text)
	fmt.Println(f.Cited.Attribution())
	// Output:
	// current attempts = 3
	// --- `limits.ini:2`
}

func TestEachPinIsOpenedOnce(t *testing.T) {
	var opened atomic.Int32
	resolver := cite.NewResolver(func(_ context.Context, pin cite.Pin) (cite.Source, error) {
		opened.Add(1)
		return cite.NewText(pin.Path, "one\ntwo\n", ""), nil
	})
	var all sync.WaitGroup
	for i := range 50 {
		all.Go(func() {
			f, err := resolver.Resolve(t.Context(), cite.Citation{Pin: cite.Pin{Path: fmt.Sprint(i%2, ".txt")}, Quote: "two"})
			if err != nil || f.Outcome != cite.Match || f.Found.Start != 2 {
				t.Errorf("got %+v, %v", f, err)
			}
		})
	}
	if all.Wait(); opened.Load() != 2 {
		t.Errorf("two pins were opened %d times", opened.Load())
	}
}
