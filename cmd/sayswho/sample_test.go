package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	sampleRunCount = 6
	callsInARun    = 6
	sampleResults  = sampleRunCount * callsInARun
)

// sampleRuns returns made-up runs of a depot's agent, one on each line, as chat
// messages. They have what real ones have: ids of calls that repeat, and results
// that are nested JSON, an empty list, a bare number or an error in prose.
func sampleRuns() string {
	type object = map[string]any
	random := rand.New(rand.NewPCG(3, 4))
	towns := []string{"Tromsø", "São Paulo", "St. Louis", "Kyōto"}
	parcel := func() object {
		return object{
			"code": fmt.Sprintf("PK%05d", random.IntN(100_000)), "kilos": float64(random.IntN(4000)) / 100,
			"to":      object{"town": towns[random.IntN(len(towns))], "floor": random.IntN(30) - 2},
			"due":     fmt.Sprintf("2031-03-%02dT08:%02d:00", 1+random.IntN(28), random.IntN(60)),
			"fragile": random.IntN(2) == 0, "note": nil,
		}
	}
	encode := func(value any) string {
		text, _ := json.Marshal(value)
		return string(text)
	}

	var runs strings.Builder
	for run := range sampleRunCount {
		messages := []object{{"role": "user", "content": "Where are my parcels?"}}
		for i, call := range [callsInARun]struct{ tool, result string }{
			{"get_parcel", encode(parcel())},
			{"list_parcels", encode([]object{parcel(), parcel(), parcel()})},
			{"list_returns", "[]"},
			{"get_round", encode(object{"driver": "Ana Reyes", "stops": [][]object{{parcel(), parcel()}, {parcel()}}})},
			{"add_up", fmt.Sprintf("%d.5", 100+random.IntN(900))},
			{"reroute", fmt.Sprintf("Error: van %d left the depot at 07:%02d", 10+random.IntN(90), random.IntN(60))},
		} {
			id := fmt.Sprint("call_", i%4)
			function := object{"name": call.tool, "arguments": encode(object{"customer": fmt.Sprint("customer_", run)})}
			messages = append(messages,
				object{"role": "assistant", "content": nil, "tool_calls": []object{{"id": id, "type": "function", "function": function}}},
				object{"role": "tool", "tool_call_id": id, "name": call.tool, "content": call.result})
		}
		runs.WriteString(encode(messages) + "\n")
	}
	return runs.String()
}
