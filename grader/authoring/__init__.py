"""Making, proving and distributing a course."""
