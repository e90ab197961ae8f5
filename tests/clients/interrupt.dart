/// Waits in the queue, interrupts a reply, and prints each event for the test.
library;

import 'dart:async';
import 'dart:io';

import 'package:voice_tutor/voice_tutor.dart';

Future<void> main(List<String> arguments) async {
  final call = TutorCall.dial(
    Uri.parse(Platform.environment['TUTOR_URL']!),
    token: arguments.first,
  );
  await for (final event in call.events) {
    if (event is! ReplyAudio && event is! ReplyText) print(event.runtimeType);
    switch (event) {
      case Queued() when arguments.contains('--give-up'):
        unawaited(call.hangUp());
      case ReplyEnd(reply: '1'):
        call.sendText('I saw my friend in the park.');
      case ReplyEnd(reply: '2'):
        call.played('2', const Duration(milliseconds: 1800));
        call.sendText('Wait, I have a question for you.');
      case ReplyEnd(reply: '3'):
        unawaited(call.hangUp());
      case Failed(:final error):
        print(error.code);
      default:
    }
  }
}
