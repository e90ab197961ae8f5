name: voice_tutor
description: A client for voice-tutor, for Flutter apps and Dart back ends.
publish_to: none

environment:
  sdk: ^3.4.0
