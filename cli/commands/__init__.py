"""Each module here adds its commands to `common.app`."""
