package render

import "github.com/sayswho-dev/sayswho/cite"

// A rule explains a finding's code to somebody who meets it away from the manual.
type rule struct{ meaning, remedy string }

func ruleOf(f *cite.Finding) rule {
	if r, ok := reasonRules()[f.Reason]; ok {
		return r
	}
	if f.Reason == "" && f.Drift != nil {
		if r, ok := driftRules()[f.Drift.Status]; ok {
			return r
		}
	}
	return rule{"The citation needs attention.", "Follow the hint in the message."}
}

func reasonRules() map[cite.Reason]rule {
	const claim = "Reread the passage against the ledger, with sayswho show."
	return map[cite.Reason]rule{
		cite.NotFound:           {"The quoted words, or the heading or symbol, are not in the source.", "Copy the words from the source, or cite the place that has them."},
		cite.Ambiguous:          {"The quoted words are in the source more than once.", "Quote more words, or give the lines."},
		cite.OutsideRange:       {"The quoted words are in the file, but not at the cited lines.", "Give the lines that have them."},
		cite.BadRange:           {"The cited lines do not exist.", "Give lines that the file has."},
		cite.WrongPin:           {"The citation names another version than the declared source.", "Cite the declared version."},
		cite.NoSuchFile:         {"The cited path names no file.", "Correct the path, or cite another project by a permalink."},
		cite.EscapesRoot:        {"The cited path leads out of the project.", "Capture the file with sayswho capture, and cite that."},
		cite.ElidedNegation:     {"The quote leaves out a negation that the source has.", "Quote the negation too."},
		cite.EmptyQuote:         {"The quote has no words to check.", "Quote the words that matter."},
		cite.Malformed:          {"The text cannot be read as a citation.", "Have sayswho quote write it."},
		cite.NoBoundary:         {"The set of documents declares no source.", "Declare one."},
		cite.WrongSymbol:        {"The identifier beside the reference is defined at other lines.", "Cite the lines of its definition."},
		cite.LocalPin:           {"The pinned commit may be in this clone only.", "Pin a commit that was merged, or push a tag."},
		cite.SourceUnavailable:  {"The pinned source is not here, so nothing was compared.", "Fetch the commit, or supply the source."},
		cite.HistoryUnavailable: {"The history that would say what was cited is not here.", "Check out the full history."},
		cite.UnknownSource:      {"There is no telling what the citation names.", "Give a path from the root, or a permalink."},
		cite.AmbiguousPath:      {"Several files fit the cited path.", "Give more of the path."},
		cite.BrokenSeal:         {"A record of the ledger was changed by hand or by a merge.", "Run sayswho verify, and restore the record."},
		cite.ReadOnly:           {"The ledger was sealed by another program, or not at all.", "Run sayswho verify."},
		cite.RefutedClaim:       {"The document rests on a claim that is refuted.", claim},
		cite.DisputedClaim:      {"Verdicts on a claim disagree.", "Record a new verdict to settle it."},
		cite.RetiredClaim:       {"The document rests on a claim that is retired.", claim},
		cite.RenumberedClaim:    {"A merge gave the claim another id.", "Run sayswho relink."},
	}
}

func driftRules() map[cite.Status]rule {
	const reread = "Reread what rests on it, and then cite what is there."
	return map[cite.Status]rule{
		cite.Moved:      {"The cited text has moved since it was cited.", "Run sayswho check --fix, or sayswho reground for a claim."},
		cite.Changed:    {"The cited text has changed since it was cited.", reread},
		cite.Missing:    {"The cited text has gone since it was cited.", reread},
		cite.Unknown:    {"There is no telling what has become of the cited text.", reread},
		cite.Overturned: {"A search that found nothing has hits, or one that had hits has none.", "Reread the claim, and record a new verdict."},
	}
}
