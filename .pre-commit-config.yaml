# Local hooks: they use the ruff that scripts/run installs, and fetch nothing themselves.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: scripts/run ruff check --force-exclude
        language: system
        types: [python]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: scripts/run ruff format --force-exclude
        language: system
        types: [python]
        require_serial: true
      - id: drift
        name: patches/ matches overlay/vendor/ and upstream_tests/
        entry: scripts/diff --check
        language: system
        pass_filenames: false
        always_run: true
