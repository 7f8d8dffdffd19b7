package transcript

import "github.com/sayswho-dev/sayswho/internal/agent/host"

// row reads a line of a host's own log.
func (r *reader) row(row host.Row, from *host.Host) {
	if r.again(row.ID) {
		return
	}
	if row.Known || row.AccountOf != "" {
		r.host = from
	}
	r.known = r.known || row.Known
	if row.Session != "" {
		r.session = row.Session
	}
	if row.AccountOf != "" {
		r.accounts[row.AccountOf] = row.Account
	}
	if row.Message != nil {
		r.message(row.Message)
	}
	if row.Item != nil {
		r.item(row.Item.Str("type"), row.Item)
	}
}

// amend lets the host whose log this is correct each call.
func (r *reader) amend() {
	if r.host == nil || r.host.Transcripts.Amend == nil {
		return
	}
	uses := map[string]int{}
	for _, e := range r.entries {
		uses[e.ID]++
	}
	for _, e := range r.entries {
		account := r.accounts[e.ID]
		if uses[e.ID] > 1 {
			account = nil // it may be of any of them
		}
		e.answered = r.host.Transcripts.Amend(&e.Call, e.answered, account)
	}
}
