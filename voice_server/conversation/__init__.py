"""One exchange, whatever carries it: history, prompt, safety and opener."""
