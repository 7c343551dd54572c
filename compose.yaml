# lore's daemon in a container. docs/container.md explains the variables and the token.
name: lore

services:
  lore:
    build:
      context: .
      args:
        VERSION: ${LORE_VERSION:-}
        HF_ENDPOINT: ${HF_ENDPOINT:-}
    restart: unless-stopped
    # Only their owner can read transcripts, so on Linux set LORE_USER to your own uid:gid.
    user: ${LORE_USER:-65532:65532}
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    pids_limit: 128
    init: true # reaps the worker that a command run with exec may leave
    environment:
      TZ: ${TZ:-UTC}
      GOMAXPROCS: "4" # threads count against pids_limit, and Go starts some for every core
    ports:
      - 127.0.0.1:${LORE_PORT:-8765}:8765
    tmpfs:
      - /tmp:noexec,nosuid,nodev,size=256m,mode=1777
    volumes:
      - type: bind
        source: ${CLAUDE_PROJECTS_DIR:-${CLAUDE_CONFIG_DIR:-~/.claude}/projects}
        target: /transcripts
        read_only: true
        bind:
          create_host_path: false # the engine would make it as root, and Claude Code could not write there
      - type: volume
        source: state
        target: /data

volumes:
  state:
