"""The live call: protocol, audio, turn-taking, playback and hang-up."""
