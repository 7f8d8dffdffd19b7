package recorder

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/sayswho-dev/sayswho/gate"
	"github.com/sayswho-dev/sayswho/internal/store"
	"github.com/sayswho-dev/sayswho/internal/store/memory"
)

// A crowded store acts as if one id in every so many were taken.
type crowded struct {
	store.Store
	oneIn uint32
}

func (c crowded) has(id string) bool { return crc32.ChecksumIEEE([]byte(id))%c.oneIn == 0 }

func (c crowded) Taken(_ context.Context, ids []string) ([]string, error) {
	return slices.DeleteFunc(ids, func(id string) bool { return !c.has(id) }), nil
}

func (c crowded) AddInvocations(ctx context.Context, list []store.Invocation) ([]store.Invocation, error) {
	if slices.ContainsFunc(list, func(v store.Invocation) bool { return c.has(v.ID) }) {
		return nil, store.ErrDuplicateID
	}
	return c.Store.AddInvocations(ctx, list)
}

func TestABatchFindsFreeIDsInACrowdedStore(t *testing.T) {
	// A billion rows take one id in a thousand.
	for size, oneIn := range map[int]uint32{5000: 1000, 50: 20} {
		calls := slices.Repeat([]gate.Call{{Session: "s", Tool: "t", NoResult: true}}, size)
		list, err := New(crowded{memory.New(), oneIn}, nil, nil).Record(t.Context(), calls...)
		if err != nil || len(list) != size || slices.ContainsFunc(list, func(v gate.Invocation) bool { return v.Repeat }) {
			t.Errorf("a batch of %d: %d calls, %v", size, len(list), err)
		}
	}
}

func TestRefsCostASmallMultipleOfTheirResult(t *testing.T) {
	key := strings.Repeat("k", 15_000)
	zeros := func(n int) string { return "[" + strings.Repeat("0,", n-1) + "0]" }
	for _, c := range []struct {
		result, path string
		elements     int
		whole        bool
	}{
		{`{"` + key + `":` + zeros(7500) + `}`, "$." + key, 7500, false},
		{strings.Repeat(`{"level":`, 200) + zeros(15_000) + strings.Repeat("}", 200), "$" + strings.Repeat(".level", 200), 15_000, false},
		{zeros(50_000), "$", 50_000, false},
		{`{"logs":[` + strings.Repeat(`{"level":"INFO","ms":12},`, 4999) + `{}]}`, "$.logs", 5000, true},
		{zeros(40), "$", 40, true},
	} {
		db := memory.New()
		list, err := New(db, nil, nil).Record(t.Context(), gate.Call{Tool: "t", Result: []byte(c.result)})
		if err != nil {
			t.Fatal(err)
		}
		refs := list[0].Refs
		if refs[0].RawPath != c.path+"[0]" || refs[len(refs)-1].RawPath != fmt.Sprintf("%s[%d]", c.path, c.elements-1) {
			t.Errorf("%.20s: the first ref or the last is missing", c.result)
		}
		row, _ := db.Invocation(t.Context(), list[0].ID)
		if len(row.Refs) > 6*len(c.result)+1<<10 || (len(refs) == c.elements) != c.whole {
			t.Errorf("%.20s: %d refs take %d bytes, for a result of %d", c.result, len(refs), len(row.Refs), len(c.result))
		}
	}
}
