"""A module for each subcommand of `tocsin`, which defines it as `command`."""
