"""What the reader sees: worked solutions, plots and explorers."""
