"""The mathematics: numbers, likelihoods, problems, decisions and rules."""
