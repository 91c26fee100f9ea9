version: "2"
run:
  allow-parallel-runners: true
  build-tags: [clblast, cluster, conformance]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, durationcheck, errorlint, gocritic, intrange, misspell, modernize, nolintlint, revive, unconvert, unparam, usetesting, wastedassign]
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocritic:
      disabled-checks: [dupSubExpr, underef] # These fire on the code that cgo generates.
  exclusions:
    presets: [std-error-handling, common-false-positives]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
