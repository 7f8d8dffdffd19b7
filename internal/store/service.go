package store

import (
	"context"
	"time"
)

// A Database is a store that a service can run on. Its tokens are those of all
// projects.
type Database interface {
	Store
	// AddToken stores t, or returns ErrDuplicateID.
	AddToken(ctx context.Context, t Token) error
	// Token returns the token with a hash, even if it is revoked, or ErrNotFound.
	Token(ctx context.Context, hash string) (Token, error)
	// Tokens lists all tokens, oldest first.
	Tokens(ctx context.Context) ([]Token, error)
	// Revoke ends the token with an id for good, or returns ErrNotFound.
	Revoke(ctx context.Context, id string) error
}

// A Token is all that is kept of a bearer token. It is never deleted, so a service
// that has had one is never open again.
type Token struct {
	ID, Hash string
	Project  string
	// Scopes are separated by commas.
	Scopes  string
	Name    string
	Time    time.Time
	Revoked bool
}

// A Judge is a store that takes no evaluation on trust, and makes its own.
type Judge interface {
	// Judge checks an answer, and returns the evaluation as stored.
	Judge(ctx context.Context, a Answer) (Evaluation, error)
}

// An Answer is what a Judge is asked about.
type Answer struct {
	Session, Text string
	// Verdict is that of the caller's verifier, or empty.
	Verdict   string
	Forbid    []string
	Note, Key string
	// Sources and Response are JSON, or empty. With a Response, Text is its last answer.
	Sources, Response string
	// Unchecked, in place of Text, is why there is an answer that cannot be judged.
	Unchecked string
}
