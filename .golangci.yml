version: "2"

run:
  build-tags: [man, hosts]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions: # a bufio.Writer keeps its first error for Flush
        - (*bufio.Writer).WriteString
        - (*bufio.Writer).WriteByte
    depguard:
      rules: # imports point down this list
        front-ends:
          files:
            - "**/internal/{agent,lsp,mcp,render,server,web}/**"
            - "!$test"
          deny:
            - {pkg: github.com/sayswho-dev/sayswho$, desc: the root package is for other programs}
        project:
          files:
            - "**/internal/**"
            - "!**/internal/{agent,lsp,mcp,render,server,web}/**"
            - "!$test"
          list-mode: lax
          allow: # a leaf, which the rule for hosts keeps so
            - github.com/sayswho-dev/sayswho/internal/agent/host
          deny:
            - {pkg: github.com/sayswho-dev/sayswho$, desc: the root package is for other programs}
            - {pkg: github.com/sayswho-dev/sayswho/internal/agent, desc: a front end is above this}
            - {pkg: github.com/sayswho-dev/sayswho/internal/lsp, desc: a front end is above this}
            - {pkg: github.com/sayswho-dev/sayswho/internal/mcp, desc: a front end is above this}
            - {pkg: github.com/sayswho-dev/sayswho/internal/render, desc: a front end is above this}
            - {pkg: github.com/sayswho-dev/sayswho/internal/server, desc: a front end is above this}
            - {pkg: github.com/sayswho-dev/sayswho/internal/web, desc: a front end is above this}
        engines:
          files:
            - "**/internal/**"
            - "!**/internal/{agent,branch,lsp,mcp,project,render,server,web}/**"
            - "!$test"
          deny:
            - {pkg: github.com/sayswho-dev/sayswho/internal/project, desc: the project is above this}
            - {pkg: github.com/sayswho-dev/sayswho/internal/catalog, desc: only the project wires the engines together}
            - {pkg: github.com/sayswho-dev/sayswho/internal/checker, desc: only the project wires the engines together}
            - {pkg: github.com/sayswho-dev/sayswho/internal/coverage, desc: only the project wires the engines together}
            - {pkg: github.com/sayswho-dev/sayswho/internal/gatekeeper, desc: only the project wires the engines together}
        public:
          files:
            - "**/{check,cite,evidence,gate,ledger}/*.go"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
            - github.com/sayswho-dev/sayswho/cite
            - github.com/sayswho-dev/sayswho/internal/anchor
            - github.com/sayswho-dev/sayswho/internal/diff
            - github.com/sayswho-dev/sayswho/internal/filekind
            - github.com/sayswho-dev/sayswho/internal/gutter
            - github.com/sayswho-dev/sayswho/internal/lines
            - github.com/sayswho-dev/sayswho/internal/memo
            - github.com/sayswho-dev/sayswho/internal/origin
            - github.com/sayswho-dev/sayswho/internal/quote
            - github.com/sayswho-dev/sayswho/internal/redact
            - github.com/sayswho-dev/sayswho/internal/result
            - github.com/sayswho-dev/sayswho/internal/textfile
            - github.com/sayswho-dev/sayswho/internal/wording
        hosts:
          files:
            - "**/internal/agent/{call,host,rawjson,span,transcript}/*.go"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
            - github.com/go-json-experiment/json
            - github.com/sayswho-dev/sayswho/gate
            - github.com/sayswho-dev/sayswho/internal/agent/call
            - github.com/sayswho-dev/sayswho/internal/agent/rawjson
            - github.com/sayswho-dev/sayswho/internal/agent/span
            - github.com/sayswho-dev/sayswho/internal/agent/transcript
            - github.com/sayswho-dev/sayswho/internal/result
            - github.com/sayswho-dev/sayswho/internal/retrieval
            - github.com/sayswho-dev/sayswho/internal/shell
            - github.com/sayswho-dev/sayswho/internal/textfile
            - github.com/sayswho-dev/sayswho/internal/wording
        pure:
          files:
            - "**/internal/agent/host/*.go"
            - "**/{check,cite,evidence,gate,ledger}/*.go"
            - "**/internal/{anchor,answer,callid,diff,drift,filekind,gutter,jcs,lfs,lines,names,quote,reading,redact,result,retrieval,runner,shell,spec,spelling,verdict,wording}/*.go"
            - "!$test"
          deny:
            - {pkg: os, desc: the core does no I/O}
            - {pkg: github.com/sayswho-dev/sayswho/internal/git, desc: the core does no I/O}
            - {pkg: github.com/sayswho-dev/sayswho/internal/source, desc: the core does no I/O}
            - {pkg: github.com/sayswho-dev/sayswho/internal/store, desc: the core does no I/O}
        offline:
          files:
            - "!**/internal/{browser,capture,fetch,remote,server,web}/**"
            - "!**/internal/verifier/chat/*.go"
            - "!**/bench/*.go"
            - "!$test"
          deny:
            - {pkg: net/http, desc: checking needs no network}
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
