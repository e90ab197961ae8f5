import 'dart:typed_data';

import 'exception.dart';

/// What happens in a call. The last event is always [Ended] or [Failed].
sealed class CallEvent {
  const CallEvent();

  /// Null for a message from a newer server, which is to be ignored.
  static CallEvent? fromJson(Map<String, Object?> json) {
    String text(String field) => json[field] as String;
    Duration seconds(String field) =>
        Duration(milliseconds: ((json[field] as num) * 1000).round());

    return switch (json['type']) {
      'queued' => Queued(json['position'] as int),
      'ready' => Ready(text('session_id'), resumed: json['resumed'] == true),
      'heard' => Heard(text('text'), continues: json['continues'] == true),
      'reply_start' => ReplyStart(
          text('reply'),
          (json['speed'] as num).toDouble(),
        ),
      'reply_text' => ReplyText(text('reply'), text('text')),
      'timer' => AnswerTimer(
          text('reply'),
          think: seconds('think_s'),
          speak: seconds('speak_s'),
        ),
      'reply_end' => ReplyEnd(text('reply')),
      'flush' => Flush(text('reply')),
      'error' => Problem(
          TutorException.fromJson(
            json,
            retryAfterSeconds: json['retry_after'] as int?,
          ),
        ),
      'ended' => Ended(text('session_id')),
      _ => null,
    };
  }
}

/// The engines are busy. [Ready] follows when a place is free.
final class Queued extends CallEvent {
  const Queued(this.position);
  final int position;
}

/// The call is on, or on again after [Reconnecting].
final class Ready extends CallEvent {
  const Ready(this.sessionId, {required this.resumed});
  final String sessionId;
  final bool resumed;
}

/// The learner's turn. If it [continues], it replaces the last one.
final class Heard extends CallEvent {
  const Heard(this.text, {required this.continues});
  final String text;
  final bool continues;
}

final class ReplyStart extends CallEvent {
  const ReplyStart(this.reply, this.speed);
  final String reply;

  /// The pace, for an app that speaks the text itself.
  final double speed;
}

/// A piece of the reply's text, which comes just before its audio.
final class ReplyText extends CallEvent {
  const ReplyText(this.reply, this.text);
  final String reply;
  final String text;
}

/// Mono 16-bit PCM at 24 kHz, or one Opus packet. It comes faster than it plays.
final class ReplyAudio extends CallEvent {
  const ReplyAudio(this.reply, this.bytes);
  final String reply;
  final Uint8List bytes;
}

/// A rehearsal's limits, counted from the end of this reply's playback.
final class AnswerTimer extends CallEvent {
  const AnswerTimer(this.reply, {required this.think, required this.speak});
  final String reply;
  final Duration think;
  final Duration speak;
}

/// All of the reply has arrived. It is probably still playing.
final class ReplyEnd extends CallEvent {
  const ReplyEnd(this.reply);
  final String reply;
}

/// The learner interrupted: stop playing this reply, and drop the rest of it.
final class Flush extends CallEvent {
  const Flush(this.reply);
  final String reply;
}

/// The server reported an error. The call goes on unless [Failed] follows.
final class Problem extends CallEvent {
  const Problem(this.error);
  final TutorException error;
}

/// The line dropped and is being dialled again. Drop any unplayed audio.
final class Reconnecting extends CallEvent {
  const Reconnecting();
}

/// The call is stored, and its review is scheduled.
final class Ended extends CallEvent {
  const Ended(this.sessionId);
  final String sessionId;
}

/// The call could not begin, or could not go on.
final class Failed extends CallEvent {
  const Failed(this.error);
  final TutorException error;
}
