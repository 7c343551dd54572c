version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable:
    - bidichk
    - depguard
    - errorlint
    - forbidigo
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
    # What depguard cannot see: these packages also have types that a front end may name.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: '^(store\.(Store|Open|Peek)|ingest\.Indexer|keeper\.New|worker\.(Call|Work)|movein\..*)$'
          msg: the service opens the store, moves in and catches up
        - pattern: '^service\.(Snapshot|Call\.Read)$'
          msg: only pages read a snapshot
    gocognit:
      min-complexity: 35
    depguard:
      rules:
        # Imports point one way, down this list. Tests may reach up, to drive what they test.
        service:
          files: ["**/internal/service/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}]
        upkeep:
          files: ["**/internal/upkeep/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}]
        answer:
          files: ["**/internal/answer/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}, {pkg: lore/internal/upkeep/}]
        index:
          files: ["**/internal/index/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}, {pkg: lore/internal/upkeep/}, {pkg: lore/internal/answer/}]
        transcript:
          files: ["**/internal/transcript/**", "!$test", "!**/conformance/**"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}, {pkg: lore/internal/upkeep/}, {pkg: lore/internal/answer/}, {pkg: lore/internal/index/}]
        written:
          files: ["**/internal/written/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}, {pkg: lore/internal/upkeep/}, {pkg: lore/internal/answer/}, {pkg: lore/internal/index/}, {pkg: lore/internal/transcript/}]
        embed:
          files: ["**/internal/embed/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}, {pkg: lore/internal/upkeep/}, {pkg: lore/internal/answer/}, {pkg: lore/internal/index/}, {pkg: lore/internal/transcript/}, {pkg: lore/internal/written/}]
        store:
          files: ["**/internal/store/**", "!$test", "!**/storetest/**"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}, {pkg: lore/internal/upkeep/}, {pkg: lore/internal/answer/}, {pkg: lore/internal/index/}, {pkg: lore/internal/transcript/}, {pkg: lore/internal/written/}, {pkg: lore/internal/embed}]
        system:
          files: ["**/internal/system/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}, {pkg: lore/internal/upkeep/}, {pkg: lore/internal/answer/}, {pkg: lore/internal/index/}, {pkg: lore/internal/transcript/}, {pkg: lore/internal/written/}, {pkg: lore/internal/embed}, {pkg: lore/internal/store}]
        text:
          files: ["**/internal/text/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/}, {pkg: lore/internal/service}, {pkg: lore/internal/upkeep/}, {pkg: lore/internal/answer/}, {pkg: lore/internal/index/}, {pkg: lore/internal/transcript/}, {pkg: lore/internal/written/}, {pkg: lore/internal/embed}, {pkg: lore/internal/store}, {pkg: lore/internal/system/}]
        # No front end imports another, but for the files of cli that start them.
        cli:
          files: ["**/internal/frontend/**", "!$test"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/cli, desc: ask the service}]
        mcp:
          files: ["**/internal/frontend/**", "!$test", "!**/frontend/cli/mcp.go", "!**/frontend/cli/serve.go"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/mcp, desc: ask the service}]
        web:
          files: ["**/internal/frontend/**", "!$test", "!**/frontend/cli/web.go"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/web, desc: ask the service}]
        hook:
          files: ["**/internal/frontend/**", "!$test", "!**/frontend/cli/hook.go"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/hook, desc: ask the service}]
        statusline:
          files: ["**/internal/frontend/**", "!$test", "!**/frontend/cli/statusline.go"]
          list-mode: lax
          deny: [{pkg: lore/internal/frontend/statusline, desc: ask the service}]
        # Pages and hooks put several queries together on a snapshot that the service lends them.
        # The other front ends have only its answers.
        answers-only:
          files: ["**/internal/frontend/**", "!$test", "!**/frontend/web/**", "!**/frontend/hook/**", "!**/frontend/recall/**"]
          list-mode: lax
          deny: [{pkg: lore/internal/store, desc: ask the service}]
        cobra:
          files: ["**/internal/**", "!$test", "!**/frontend/cli/**"]
          list-mode: lax
          deny: [{pkg: github.com/spf13/, desc: only cli has commands and flags}]
        driver:
          files: ["!**/internal/store/**", "!$test", "!**/conformance/**"]
          deny:
            - pkg: github.com/ncruces/go-sqlite3
              desc: only the store knows the driver
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path-except: internal/frontend/}
      - {linters: [forbidigo], path: _test\.go}
      - {linters: [forbidigo], path: internal/frontend/web/, text: only pages read a snapshot}
formatters:
  enable: [gofmt]
