# docs/releasing.md says how to make a release.
version: 2
project_name: lore

env:
  - CGO_ENABLED=0
  - SOURCE_DATE_EPOCH={{ .CommitTimestamp }} # dates the man pages

before:
  hooks:
    # With -trimpath, it shares compiled packages with the build below.
    - go run -trimpath ./packaging/manual build v{{ .Version }}

builds:
  - &build
    id: lore
    main: ./cmd/lore
    binary: lore
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X lore/internal/frontend/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: lore-mcp
    main: ./cmd/lore-mcp
    binary: lore-mcp

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - src: build/completions/*
        dst: completions
      - src: build/man/man1/*
        dst: man/man1

nfpms:
  - formats: [deb]
    file_name_template: "{{ .PackageName }}_{{ .Version }}_{{ .Arch }}"
    maintainer: The lore authors
    license: MIT
    section: devel
    description: |-
      memory of your coding agents
      lore indexes the transcripts that coding agents leave on disk, keeps them
      after they are deleted, and searches them by words and by meaning.
    suggests: [git]
    mtime: "{{ .CommitDate }}"
    contents:
      - src: build/man/man1/*
        dst: /usr/share/man/man1/
      - src: build/completions/lore.bash
        dst: /usr/share/bash-completion/completions/lore
      - src: build/completions/_lore
        dst: /usr/share/zsh/vendor-completions/_lore
      - src: build/completions/lore.fish
        dst: /usr/share/fish/vendor_completions.d/lore.fish
      - src: LICENSE
        dst: /usr/share/doc/lore/copyright
      - src: README.md
        dst: /usr/share/doc/lore/README.md
      - src: docs/*.md
        dst: /usr/share/doc/lore/docs/

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-dev{{ if .GitURL }}.g{{ .ShortCommit }}{{ end }}" # without a remote, GoReleaser reads no commit

# Everything stays in dist/, since the project has no place to publish to.
release:
  disable: true
changelog:
  disable: true
