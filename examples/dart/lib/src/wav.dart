import 'dart:io';
import 'dart:math';
import 'dart:typed_data';

typedef Recording = ({int sampleRate, Uint8List pcm});

/// Reads a mono 16-bit WAV file, for the command-line example.
Recording readWav(String path) {
  final bytes = File(path).readAsBytesSync();
  final data = ByteData.sublistView(bytes);
  String tag(int at) => String.fromCharCodes(bytes, at, at + 4);
  int short(int at) => data.getUint16(at, Endian.little);
  int long(int at) => data.getUint32(at, Endian.little);

  int? sampleRate;
  for (var at = 12; at + 8 <= bytes.length && tag(8) == 'WAVE';) {
    final start = at + 8;
    final end = min(start + long(at + 4), bytes.length);
    if (tag(at) == 'fmt ' && end - start >= 16) {
      final (channels, bits) = (short(start + 2), short(start + 14));
      if (channels == 1 && bits == 16) sampleRate = long(start + 4);
    } else if (tag(at) == 'data' && sampleRate != null) {
      final whole = end - (end - start) % 2;
      return (sampleRate: sampleRate, pcm: bytes.sublist(start, whole));
    }
    at = end + end % 2;
  }
  throw FormatException(
    '$path is not a mono 16-bit WAV file. Try: ffmpeg -i $path -ac 1 turn.wav',
  );
}
