"""Work out what an incident report says. Every statement rests on the log; no model is asked."""
