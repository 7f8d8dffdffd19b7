package agent

import (
	"bufio"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sayswho-dev/sayswho/internal/agent/host"
	"github.com/sayswho-dev/sayswho/internal/agent/rawjson"
	"github.com/sayswho-dev/sayswho/internal/textfile"
)

// A Saved is a file to be replayed.
type Saved struct {
	Path string
	// Found says that the user did not name it, nor its folder, so that it may well be
	// of a session in which nothing happened.
	Found bool
	// Err is why a folder could not be listed.
	Err error

	// parent is the session that began it, if it is a subagent's log.
	parent string
}

// TranscriptFolder returns where a host keeps its transcripts on this machine.
func TranscriptFolder(h *host.Host) string {
	t := h.Transcripts
	home, _ := os.UserHomeDir()
	switch named := os.Getenv(t.Variable); {
	case named != "" && t.IsHome:
		home = named
	case named != "":
		return named
	}
	return filepath.Join(home, t.Folder)
}

// SavedRuns returns the transcripts that hosts have of runs in the project at root.
func SavedRuns(root string) []Saved {
	var saved []Saved
	for _, h := range host.All() {
		dir := TranscriptFolder(h)
		folder := os.DirFS(dir)
		for _, pattern := range h.Transcripts.Patterns {
			logs, _ := fs.Glob(folder, pattern) // only a bad pattern is an error
			for _, log := range logs {
				if isRegular(folder, log) && h.Transcripts.IsOf(folder, log, root) {
					saved = append(saved, Saved{Path: filepath.Join(dir, log), Found: true})
				}
			}
		}
	}
	return saved
}

func isRegular(folder fs.FS, name string) bool {
	info, err := fs.Stat(folder, name)
	return err == nil && info.Mode().IsRegular()
}

// SavedAt returns a file, or the JSON files under a folder.
func SavedAt(path string) []Saved {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []Saved{{Path: path}}
	}
	var saved []Saved
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(path, name)
		switch {
		case err != nil:
			saved = append(saved, Saved{Path: file, Err: err})
		case name == ".":
		case entry.IsDir() && (entry.Name() == ".git" || isBesideLog(file)):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".json", ".jsonl", ".ndjson"}, filepath.Ext(name)):
			saved = append(saved, Saved{Path: file})
		}
		return nil
	})
	return saved
}

// isBesideLog reports whether a folder is where a host keeps more of a run, which is read
// with that run's log.
func isBesideLog(dir string) bool {
	log := dir + ".jsonl"
	_, err := os.Stat(log)
	return err == nil && len(subagentLogs(log)) > 0
}

// parentOf returns the session whose subagent a log is of, if the log says so, and else "".
func parentOf(log string) string {
	// Reading from a pipe would take the row away.
	if info, err := os.Stat(log); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(log)
	if err != nil {
		return ""
	}
	defer f.Close()
	line, _ := bufio.NewReader(textfile.UTF8Reader(io.LimitReader(f, 1<<20))).ReadBytes('\n')
	first, _ := rawjson.Parse(line)
	for _, h := range host.All() {
		if h.Transcripts.Parent == nil {
			continue
		}
		if session := h.Transcripts.Parent(log, first); session != "" {
			return session
		}
	}
	return ""
}

// subagentLogs returns the files in which a host has the subagents of the run in a log.
func subagentLogs(log string) []string {
	var logs []string
	for _, h := range host.All() {
		if h.Transcripts.Beside == nil {
			continue
		}
		dir, pattern := h.Transcripts.Beside(log)
		names, _ := fs.Glob(os.DirFS(dir), pattern)
		for _, name := range names {
			logs = append(logs, filepath.Join(dir, name))
		}
	}
	return logs
}
