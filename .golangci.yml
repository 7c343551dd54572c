version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable:
    - bidichk
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - wastedassign
  settings:
    gocognit:
      min-complexity: 35
    depguard:
      rules:
        # Imports point one way: from the front ends down.
        features:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/mcp/**", "!**/internal/hook/**", "!**/internal/web/**", "!**/internal/present/**", "!**/internal/recall/**"] # recall renders for a model
          deny:
            - pkg: lore/internal/cli
              desc: only main may import a front end
            - pkg: lore/internal/terminal
              desc: rendering belongs to the front ends
        driver:
          files: ["!**/internal/store/**", "!$test"]
          deny:
            - pkg: github.com/ncruces/go-sqlite3
              desc: only the store knows the driver
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
