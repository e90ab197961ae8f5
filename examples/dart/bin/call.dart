/// Links a learner, places a call with one turn for each argument, and prints
/// what was heard, said and remembered.
library;

import 'dart:async';
import 'dart:collection';
import 'dart:io';
import 'dart:typed_data';

import 'package:voice_tutor/src/wav.dart';
import 'package:voice_tutor/voice_tutor.dart';

const usage = '''
Usage: dart run bin/call.dart [--push-to-talk] TURN...
A TURN is a mono 16-bit .wav file, or a sentence to type.
Set TUTOR_APP_KEY, and TUTOR_URL unless it is http://127.0.0.1:8000.''';

Future<void> main(List<String> arguments) async {
  final key = Platform.environment['TUTOR_APP_KEY'];
  final url = Platform.environment['TUTOR_URL'] ?? 'http://127.0.0.1:8000';
  final turns = [...arguments];
  final pushToTalk = turns.remove('--push-to-talk');
  if (key == null || turns.isEmpty) {
    stderr.writeln(usage);
    exit(64);
  }
  try {
    await takeLesson(Uri.parse(url), key, Learner(turns, pushToTalk));
  } on Exception catch (error) {
    stderr.writeln(error);
    exit(1);
  }
}

Future<void> takeLesson(Uri server, String appKey, Learner learner) async {
  // On your back end:
  final linked = await TutorApi(server, token: appKey).linkLearner(
    externalId: 'dart-example',
    name: 'Sam',
    ageGroup: AgeGroup.adult,
  );

  // In your app, which is given only the learner's token:
  final sessionId = await learner.talk(server, linked.token);
  final report = await TutorApi(server, token: linked.token).report(sessionId);
  for (final change in report['remembered'] as List<Object?>) {
    if (change case {'kind': final kind, 'value': final value}) {
      print('Remembered ($kind): $value');
    }
  }
}

/// Stands where an app has its microphone, speaker and screen.
final class Learner {
  Learner(List<String> turns, this._pushToTalk)
      : _turns = Queue.of([
          for (final turn in turns)
            turn.toLowerCase().endsWith('.wav') ? readWav(turn) : turn,
        ]) {
    final rates = {for (final r in _turns.whereType<Recording>()) r.sampleRate};
    if (rates.length > 1) {
      throw const FormatException('The files must share one sample rate.');
    }
    _sampleRate = rates.firstOrNull ?? 16000;
  }

  static const _frame = Duration(milliseconds: 20);
  static const _waitAfterResume = Duration(seconds: 2);

  final Queue<Object> _turns;
  final bool _pushToTalk;
  final _unsent = Queue<Uint8List>();
  late final int _sampleRate;
  late final TutorCall _call;
  Timer? _nextTurn;

  int get _frameBytes => 2 * (_sampleRate * _frame.inMilliseconds ~/ 1000);

  /// Returns the call's id once it is stored.
  Future<String> talk(Uri server, String token) async {
    _call = TutorCall.dial(
      server,
      token: token,
      sampleRate: _sampleRate,
      pushToTalk: _pushToTalk,
    );
    final microphone = Timer.periodic(_frame, (_) => _sendFrame());
    try {
      return await _follow();
    } finally {
      microphone.cancel();
      _nextTurn?.cancel();
    }
  }

  Future<String> _follow() async {
    var (caption, length) = ('', Duration.zero);
    await for (final event in _call.events) {
      switch (event) {
        case Queued(:final position):
          print('Waiting: number $position in the queue');
        case Ready(:final resumed):
          print(resumed ? 'Resumed' : 'Connected');
          // A reply follows only if the last turn was left unanswered.
          if (resumed) _nextTurn = Timer(_waitAfterResume, _takeTurn);
        case Heard(:final text):
          print('You: $text');
        case ReplyStart():
          _nextTurn?.cancel();
          (caption, length) = ('', Duration.zero);
        case ReplyText(:final text):
          caption += text;
        case ReplyAudio(:final bytes):
          length += Duration(microseconds: bytes.length * 1000000 ~/ 48000);
        case ReplyEnd(:final reply):
          print('Tutor (${length.inMilliseconds} ms of audio): $caption');
          _nextTurn = Timer(length, () {
            _call.played(reply, length);
            _takeTurn();
          });
        case Flush():
          print('Interrupted');
        case AnswerTimer(:final speak):
          print('You have ${speak.inSeconds} s to answer');
        case Problem(:final error):
          print('Problem: ${error.code}');
        case Reconnecting():
          _nextTurn?.cancel();
          _unsent.clear();
          print('Reconnecting');
        case Ended(:final sessionId):
          print('Ended: $sessionId');
          return sessionId;
        case Failed(:final error):
          throw error;
      }
    }
    throw StateError('A call finishes with Ended or Failed.');
  }

  void _takeTurn() {
    if (_unsent.isNotEmpty) return; // The tutor answered in a pause.
    switch (_turns.isEmpty ? null : _turns.removeFirst()) {
      case final String sentence:
        _call.sendText(sentence);
      case Recording(:final pcm):
        for (var at = 0; at < pcm.length; at += _frameBytes) {
          final end = (at + _frameBytes).clamp(0, pcm.length);
          _unsent.add(Uint8List.sublistView(pcm, at, end));
        }
      default:
        unawaited(_call.hangUp());
    }
  }

  void _sendFrame() {
    if (_unsent.isEmpty) return _call.sendAudio(Uint8List(_frameBytes));
    _call.sendAudio(_unsent.removeFirst());
    if (_unsent.isEmpty && _pushToTalk) _call.commit();
  }
}
