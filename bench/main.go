// Bench measures the accuracy, speed and memory of sayswho. It builds the
// command, drives it as whole processes, and prints each figure beside its
// target.
//
//	go run ./bench [-data DIR] [-clones DIR] [-outputs DIR] [-transcripts DIR]
//		[-repos DIR,...] [-released FILE] [-living] [-only NAME,...] [-runs N] [-keep DIR]
//
// It exits with 1 if a target is missed or a suite fails. A suite that lacks its
// data is skipped, which is no failure.
//
// To add a suite, write a function in a file of its own and give it a row in
// suites. It must check the answers to its input before it times them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

// A suite is a group of figures. Its run function is given an empty folder.
type suite struct {
	name, about string
	run         func(b *bench, dir string) error
}

var suites = []suite{
	{"quotes", "real quotes of RFCs", runQuotes},
	{"outputs", "real output of tools, quoted line by line", runOutputs},
	{"drift", "real spans followed between commits", runDrift},
	{"names", "stale names in real documents", runNames},
	{"coverage", "requirements and their coverage, beside duvet's snapshots", runCoverage},
	{"annotations", "many annotations", runAnnotations},
	{"scale", "many quotes, large sources and misses", runScale},
	{"history", "references in a large repository", runHistory},
	{"rewritten", "references into a file that was rewritten", runRewritten},
	{"real", "real repositories, beside lychee, git blame and a release", runReal},
	{"editor", "edits in a real repository, through the language server", runEditor},
	{"ledger", "a write to a large claims ledger", runLedger},
	{"pages", "two views of a page, with 10,000 claims", runPages},
	{"redact", "planted secrets and look-alikes", runRedact},
	{"gate", "an answer in a small store and in a large one", runGate},
	{"statements", "real final answers of agents, and false ones planted among them", runStatements},
	{"stop", "the cost of judging an answer after a long session", runStatementCosts},
	{"replay", "saved runs of agents, beside jq", runReplay},
	{"observe", "large pages in each browser format", runObserve},
	{"agent", "the hook, the proxy and the reference MCP servers", runAgent},
	{"service", "two replicas on PostgreSQL, beside pgbench", runService},
}

// A skip is the error of a suite that lacks something it needs.
type skip string

func (s skip) Error() string { return string(s) }

type options struct {
	data, clones, outputs, transcripts, keep string
	repos, released                          string
	living                                   bool
	runs                                     int
}

func main() {
	var err error
	if len(os.Args) == 2 && os.Args[1] == stopwatchArg {
		err = stopwatch()
	} else {
		err = run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var opts options
	flag.StringVar(&opts.data, "data", "", "the `DIR` that holds rfc-quotes/, names/, drift/ and answers/")
	flag.StringVar(&opts.clones, "clones", "", "the `DIR` that holds clones of the repositories that the drift and names cases name")
	flag.StringVar(&opts.outputs, "outputs", "", "the `DIR` in which each .txt file is the output of a tool")
	flag.StringVar(&opts.transcripts, "transcripts", "", "the `DIR` that holds the transcripts in answers/cases.jsonl")
	flag.StringVar(&opts.repos, "repos", "", "time check on these repositories: `DIRS`, separated by commas")
	flag.StringVar(&opts.released, "released", "", "compare their times with those of the released program in `FILE`")
	flag.BoolVar(&opts.living, "living", false, "take none of their documents as dated")
	flag.StringVar(&opts.keep, "keep", "", "leave the binary and the generated inputs in `DIR`, which must be new or empty")
	flag.IntVar(&opts.runs, "runs", 5, "report the median of `N` runs")
	only := flag.String("only", "", "run only the suites with these `NAMES`, separated by commas")
	flag.Parse()
	if flag.NArg() > 0 || opts.runs < 1 {
		return errors.New("want no arguments, and -runs of 1 or more; see -help")
	}
	chosen, err := choose(*only)
	if err != nil {
		return err
	}

	b, err := newBench(opts)
	if err != nil {
		return err
	}
	defer b.close()
	if err := b.build(); err != nil {
		return err
	}
	b.describeMachine()

	failed := 0
	for _, s := range chosen {
		fmt.Printf("\n%s: %s\n", s.name, s.about)
		err := b.runSuite(s)
		if _, skipped := errors.AsType[skip](err); skipped {
			b.note("skipped: %v", err)
		} else if err != nil {
			b.note("FAILED: %v", err)
			failed++
		}
	}
	if failed > 0 || b.missed > 0 {
		return fmt.Errorf("targets missed: %d; suites failed: %d", b.missed, failed)
	}
	return nil
}

// choose returns the suites in a list of names, or all for an empty list.
func choose(list string) ([]suite, error) {
	if list == "" {
		return suites, nil
	}
	var known []string
	for _, s := range suites {
		known = append(known, s.name)
	}
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no suite %q: there are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(suites), func(s suite) bool { return !slices.Contains(names, s.name) }), nil
}
