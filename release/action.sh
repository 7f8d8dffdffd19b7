#!/usr/bin/env bash
# The steps of ../action.yml: plan, build and check. All input is in the environment.
# macOS runners have bash 3.2.
set -euo pipefail

# say LEVEL MESSAGE annotates the run.
say() {
  local text=${2//'%'/%25}
  text=${text//$'\r'/%0D}
  printf '::%s title=sayswho::%s\n' "$1" "${text//$'\n'/%0A}"
}

fail() {
  say error "$1"
  exit 2
}

# plan says where the program and its cache go, and under what keys they are kept. The keys
# have a hash of the source, since a ref may be a branch or a tag that moves.
plan() {
  command -v git >/dev/null || fail "sayswho needs git. Install it before actions/checkout runs."
  local version='' has_go=false source bin=$RUNNER_TEMP/sayswho-bin
  if [[ $ACTION_REF =~ ^[A-Za-z0-9._/-]+$ ]]; then version=$ACTION_REF; fi
  # Go 1.21 and later fetch the toolchain that go.mod asks for.
  if [[ -n $(GOTOOLCHAIN=local go env GOTOOLCHAIN 2>/dev/null) ]]; then has_go=true; fi
  cd "$GITHUB_ACTION_PATH"
  source=$(find . -name .git -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 git hash-object --no-filters -- | git hash-object --stdin)
  printf '%s\n' "bin=$bin" "version=$version" "has-go=$has_go" \
    "key=sayswho-$RUNNER_OS-$RUNNER_ARCH-$version-$source" \
    "history=$RUNNER_TEMP/sayswho-history" "history-key=sayswho-history-$RUNNER_OS-$RUNNER_ARCH-$source" >>"$GITHUB_OUTPUT"
  printf '%s\n' "$bin" >>"$GITHUB_PATH"
}

# build ignores what the job has set for its own Go code.
build() {
  cd "$GITHUB_ACTION_PATH"
  unset GOOS GOARCH GOEXPERIMENT
  GOFLAGS=-mod=readonly GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=0 \
    go build -trimpath -buildvcs=false -ldflags="-s -w -X main.version=$ACTION_VERSION" -o "$BIN/" ./cmd/sayswho
}

# need_history gets what "fetch-depth: 0" would have. Without it references and
# pinned quotes are only unverified, and a broken one would pass.
need_history() {
  local shallow advice='Give actions/checkout "fetch-depth: 0".'
  shallow=$(git rev-parse --is-shallow-repository) ||
    fail "git cannot read a repository in $PWD. Run actions/checkout first."
  if [[ $shallow == true ]]; then
    echo "The checkout is shallow, so its history is fetched now. $advice"
    # The commits at the cut are named too: a pull request's merge is on no branch.
    GIT_TERMINAL_PROMPT=0 git fetch --quiet --unshallow --no-recurse-submodules --stdin origin \
      '+refs/heads/*:refs/remotes/origin/*' '+refs/tags/*:refs/tags/*' <<<"$(cat "$(git rev-parse --git-path shallow)")" ||
      fail "The checkout is shallow, and its history could not be fetched. $advice"
  fi
  if [[ $(git config --bool remote.origin.promisor) == true ]]; then
    say warning 'The checkout is partial, so citations that need old files are unverified. Give actions/checkout no "filter" or "sparse-checkout".'
  fi
}

# change_base prints where the event's change began. It fails if the checkout
# lacks the change, when a comparison would find nothing and pass.
change_base() {
  git merge-base --is-ancestor "$CHANGE_HEAD" HEAD 2>/dev/null || return
  # GitHub merges into the base branch as it is now, which the event may lag behind.
  if [[ $(git rev-parse --quiet --verify 'HEAD^2') == "$CHANGE_HEAD" ]]; then
    git rev-parse 'HEAD^1'
  else
    echo "$CHANGE_BASE"
  fi
}

check() {
  local args=(check --format=github) since=$INPUT_SINCE
  case $INPUT_STRICT in
    true | True | TRUE) args+=(--strict) ;;
    false | False | FALSE | '') ;;
    *) fail "strict is \"true\" or \"false\", not \"$INPUT_STRICT\"." ;;
  esac
  case $INPUT_FAIL_ON in
    error | warning) args+=("--fail-on=$INPUT_FAIL_ON") ;;
    '') ;;
    *) fail "fail-on is \"error\" or \"warning\", not \"$INPUT_FAIL_ON\"." ;;
  esac
  cd "$GITHUB_WORKSPACE"
  CDPATH='' cd -- "${INPUT_WORKING_DIRECTORY:-.}" 2>/dev/null ||
    fail "working-directory \"$INPUT_WORKING_DIRECTORY\" is not a folder."
  need_history

  if [[ $since == auto ]]; then
    since=''
    if [[ -n $CHANGE_BASE ]] && ! since=$(change_base); then
      say warning "The checkout does not hold the pull request's commits, so all that it does hold is checked."
    fi
  fi
  if [[ -n $since ]]; then args+=("--since=$since"); fi
  mkdir -p "$SAYSWHO_CACHE_DIR"
  echo ran=true >>"$GITHUB_OUTPUT"
  exec "$BIN/sayswho" "${args[@]}"
}

case ${1-} in
  plan) plan ;;
  build) build ;;
  check) check ;;
  *) fail "usage: action.sh plan|build|check" ;;
esac
