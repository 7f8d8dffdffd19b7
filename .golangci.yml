version: "2"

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
      rules:
        pure:
          files:
            - "**/cite/*.go"
            - "**/internal/{anchor,drift,lines,markdown,quote,spelling}/*.go"
            - "!$test"
          deny:
            - {pkg: os, desc: the core does no I/O}
            - {pkg: net/http, desc: the core does no I/O}
            - {pkg: github.com/sayswho-dev/sayswho/internal/git, desc: the core does no I/O}
            - {pkg: github.com/sayswho-dev/sayswho/check, desc: imports point one way}
        apart:
          files:
            - "**/{check,ledger,gate,evidence}/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/sayswho-dev/sayswho/check, desc: the root package wires these together}
            - {pkg: github.com/sayswho-dev/sayswho/ledger, desc: the root package wires these together}
            - {pkg: github.com/sayswho-dev/sayswho/gate, desc: the root package wires these together}
        offline:
          files:
            - "!**/internal/{browser,capture,remote,server,web}/**"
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
