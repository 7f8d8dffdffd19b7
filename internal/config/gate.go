package config

// Gate is the settings for checking agents' answers.
type Gate struct{}

func (*Gate) fault() string { return "" }
