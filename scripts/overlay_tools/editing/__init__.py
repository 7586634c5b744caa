"""From patches/ to overlay/vendor/ and back: sync, diff and backport."""
