"""Images, sounds, arrays and filters that several plugins use. It declares no task."""
