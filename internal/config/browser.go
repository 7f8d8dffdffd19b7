package config

// Browser is the settings for observing pages.
type Browser struct{}

func (*Browser) fault() string { return "" }
