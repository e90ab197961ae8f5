"""Synthetic sounds at 16 kHz: a buzz or a hiss, shaped by the resonances of a mouth."""

import numpy as np

from voice_server.call.turns.frames import RATE, samples

AH = ((730, 90), (1090, 110), (2440, 170), (3400, 250))
EH = ((530, 70), (1840, 100), (2480, 160), (3400, 250))
NOSE = ((250, 60), (1100, 400), (2300, 400))


def pcm(audio):
    return np.clip(audio, -32768, 32767).astype("<i2").tobytes()


def shaped(source, formants, loudness):
    hz = np.fft.rfftfreq(len(source), 1 / RATE)
    response = np.prod([f**2 / (f**2 - hz**2 + 1j * hz * width) for f, width in formants], axis=0)
    sound = np.fft.irfft(np.fft.rfft(source) * response, len(source))
    return sound * loudness / sound.std()


def voiced(seconds, pitch, formants=AH, glide=0.85):
    pitches = np.linspace(pitch, pitch * glide, samples(seconds))
    buzz = np.cumsum(pitches / RATE) % 1 - 0.5
    return shaped(buzz, formants, 3000) * np.hanning(len(buzz)) ** 0.4


def mm_hm(random):
    pitch, length = random.uniform(100, 280), random.uniform(0.15, 0.25)
    breath = shaped(random.normal(size=samples(0.07)), NOSE, 200)
    second = voiced(length + 0.05, pitch * 1.1, NOSE, glide=1.2)
    return np.concatenate([voiced(length, pitch, NOSE), breath, second])


def cough(random):
    """A burst of breath that dies away, with a short grunt at its end."""
    length = samples(random.uniform(0.2, 0.35))
    burst = shaped(random.normal(size=length), EH, 9000) * np.logspace(0, -1.2, length)
    return np.concatenate(
        [burst, 0.5 * voiced(random.uniform(0.03, 0.07), random.uniform(150, 350))]
    )


def fan(seconds, random):
    hum = 300 * np.sin(2 * np.pi * 100 * np.arange(samples(seconds)) / RATE)
    return hum + shaped(random.normal(size=len(hum)), ((400, 900),), random.uniform(100, 1500))
