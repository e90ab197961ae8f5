import 'dart:async';
import 'dart:convert';
import 'dart:io';
import 'dart:typed_data';

import 'address.dart';
import 'events.dart';
import 'exception.dart';

enum AudioFormat { pcm16, opus, none }

/// One call on `/ws/call`. It resumes by itself when the line drops.
final class TutorCall {
  /// Dials at once. [sampleRate] is that of the PCM given to [sendAudio].
  ///
  /// Set [resumeWithin] to the server's `TUTOR_RESUME_SECONDS`.
  TutorCall.dial(
    this.server, {
    required String token,
    AudioFormat audio = AudioFormat.pcm16,
    int sampleRate = 16000,
    bool voice = true,
    bool pushToTalk = false,
    String? topic,
    this.resumeWithin = const Duration(seconds: 15),
  }) : _start = {
          'type': 'start',
          'token': token,
          'audio': audio.name,
          'sample_rate': sampleRate,
          'voice': voice,
          'push_to_talk': pushToTalk,
          'topic': topic,
        } {
    _over = _hold();
  }

  static const _connectDeadline = Duration(seconds: 5);
  static const _pingEvery = Duration(seconds: 4);
  static const _redialPause = Duration(milliseconds: 500);
  static const _resumable = {
    'unreachable',
    'dropped',
    'draining',
    'busy',
    'store_unavailable',
    'internal',
  };

  final Uri server;
  final Duration resumeWithin;
  final Map<String, Object?> _start;
  final _configuration = <String, Object?>{};
  final _events = StreamController<CallEvent>();
  final _sinceDrop = Stopwatch();
  late final Future<void> _over;
  WebSocket? _socket;
  String? _sessionId;
  String _openReply = '';
  bool _live = false;
  bool _hangingUp = false;

  /// Audio shares this stream so that none can arrive after its [Flush].
  /// Events are kept until you listen.
  Stream<CallEvent> get events => _events.stream;

  /// Null until the first [Ready].
  String? get sessionId => _sessionId;

  /// False before [Ready] and while reconnecting. What is sent then is dropped.
  bool get isLive => _live;

  /// Sends the microphone: PCM of any length, or one Opus packet.
  void sendAudio(Uint8List frame) {
    if (_live) _socket?.add(frame);
  }

  /// A typed turn. It interrupts the tutor.
  void sendText(String text) => _send({'type': 'text', 'text': text});

  /// Push-to-talk: the button was let go.
  void commit() => _send({'type': 'commit'});

  /// How much of a reply has left the speaker. Report to its very end.
  void played(String reply, Duration position) =>
      _send({'type': 'played', 'reply': reply, 'ms': position.inMilliseconds});

  /// Changes how turns are taken, for the rest of the call.
  void configure({bool? pushToTalk, bool? moreTime}) {
    if (pushToTalk != null) _configuration['push_to_talk'] = pushToTalk;
    if (moreTime != null) _configuration['more_time'] = moreTime;
    _sendConfiguration();
  }

  /// Hangs up, or leaves the queue. Completes once the last event is queued.
  Future<void> hangUp() {
    _hangingUp = true;
    _socket?.add(jsonEncode({'type': 'end'}));
    return _over;
  }

  void _send(Map<String, Object?> message) {
    if (_live) _socket?.add(jsonEncode(message));
  }

  void _sendConfiguration() {
    if (_configuration.isEmpty) return;
    _send({'type': 'configure', ..._configuration});
  }

  Future<void> _hold() async {
    var last = await _holdOneSocket();
    while (last is Failed && _canResume(last.error)) {
      if (_sinceDrop.isRunning) {
        await Future<void>.delayed(last.error.retryAfter ?? _redialPause);
      } else {
        _sinceDrop.start();
        _events.add(const Reconnecting());
      }
      last = await _holdOneSocket();
    }
    if (last is Failed && last.error.code == 'cannot_resume' && _hangingUp) {
      last = Ended(_sessionId!); // The line dropped after the server had `end`.
    }
    _events.add(last);
    unawaited(_events.close()); // It would wait for a listener.
  }

  bool _canResume(TutorException error) =>
      _sessionId != null &&
      _resumable.contains(error.code) &&
      _sinceDrop.elapsed < resumeWithin;

  /// Returns how the socket closed: [Ended] or [Failed].
  Future<CallEvent> _holdOneSocket() async {
    try {
      final socket = _socket = await _connect();
      socket.add(jsonEncode({..._start, 'resume': _sessionId}));
      if (_hangingUp) unawaited(hangUp());
      return await _read(socket);
    } on Exception catch (cause) {
      return Failed(TutorException.unreachable(server, cause));
    } finally {
      _live = false;
      unawaited(_socket?.close());
      _socket = null;
    }
  }

  Future<WebSocket> _connect() async {
    final scheme = server.isScheme('https') ? 'wss' : 'ws';
    final url = server.route(['ws', 'call']).replace(scheme: scheme);
    final http = HttpClient();
    try {
      final connecting = WebSocket.connect('$url', customClient: http);
      // A phone that changes network gets no close: only a missed pong tells.
      return await connecting.timeout(_connectDeadline)
        ..pingInterval = _pingEvery;
    } finally {
      http.close(force: true);
    }
  }

  Future<CallEvent> _read(WebSocket socket) async {
    TutorException? lastError;
    await for (final frame in socket) {
      final event = _decode(frame);
      switch (event) {
        case null:
          continue;
        case Ended():
          return event;
        case Ready(:final sessionId):
          _sessionId = sessionId;
          _live = true;
          _sinceDrop
            ..stop()
            ..reset();
          _sendConfiguration();
        case ReplyStart(:final reply):
          _openReply = reply;
        case Problem(:final error):
          lastError = error;
        default:
      }
      _events.add(event);
    }
    // An error that closes the socket is named again as the close's reason.
    if (lastError != null && lastError.code == socket.closeReason) {
      return Failed(lastError);
    }
    return const Failed(TutorException('dropped', 'The line dropped.'));
  }

  CallEvent? _decode(Object? frame) => frame is String
      ? CallEvent.fromJson(jsonDecode(frame) as Map<String, Object?>)
      // A copy, so that it starts on a sample boundary for `Int16List.view`.
      : ReplyAudio(_openReply, Uint8List.fromList(frame as List<int>));
}
