from torch_onnx_overlay import _cli

raise SystemExit(_cli.main())
