from leafwise.cli import main

raise SystemExit(main())
