"""What a catalogue lacks or gets wrong, and where logs depart from it. docs/audit.md describes the checks."""
