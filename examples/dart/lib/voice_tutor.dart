/// A client for voice-tutor. It uses `dart:io`, so it does not run on the web.
library;

export 'src/api.dart';
export 'src/call.dart';
export 'src/events.dart';
export 'src/exception.dart';
