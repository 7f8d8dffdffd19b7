package memo

import "testing"

func TestRecentKeepsWhatIsUsedAndDropsTheRest(t *testing.T) {
	m := Recent[int, int]{Budget: 100}
	made := map[int]int{}
	get := func(key int) {
		value, _ := m.Get(key, func() (int, int, error) {
			made[key]++
			return 2 * key, 10, nil
		})
		if value != 2*key {
			t.Fatalf("%d gives %d", key, value)
		}
	}
	for key := 1; key < 100; key++ {
		get(0)
		get(key)
	}
	get(1)
	if made[0] != 1 || made[1] != 2 || len(m.young)+len(m.old) > 12 {
		t.Errorf("0 was made %d times and 1 %d times, and %d are kept", made[0], made[1], len(m.young)+len(m.old))
	}
}
