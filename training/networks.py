"""The six networks. None of them knows a deck's colours, and none names a shape."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

EMBEDDING = 32


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = _conv(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.conv(x)


class _Stem(nn.Module):
    """Takes a picture and the same place earlier, and adds planes for what changed and for faint lines.

    One white card on another has hardly an edge, and the lower one's symbols stick out beside it.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = _conv(8, width, 2, kernel=4)
        # Every added plane is linear in the input until it is clamped, so one convolution makes them all.
        ridge, mix = -torch.ones(3, 3) / 27, torch.zeros(8, 6, 3, 3)
        ridge[1, 1] += 1 / 3
        mix[:3, :3, 1, 1], mix[3, :3] = torch.eye(3), ridge * 9
        mix[4:7, :3, 1, 1], mix[4:7, 3:, 1, 1] = 2 * torch.eye(3), -2 * torch.eye(3)
        mix[7, :3], mix[7, 3:] = ridge * 7, ridge * -7
        self.mix, self.offset = nn.Buffer(mix), nn.Buffer(torch.tensor([-0.7] * 3 + [0] * 5))
        self.limit = nn.Buffer(torch.tensor([9, 9, 9, 0.3, 0.6, 0.6, 0.6, 0.3]).reshape(8, 1, 1))

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            x = F.conv2d(x.contiguous(memory_format=torch.channels_last), self.mix, self.offset, padding=1)
            x = x.clamp(-self.limit, self.limit)
        return self.conv(x)


class Finder(nn.Module):
    """For each 8 x 8 cell: a top card's centre is here, a hand is here, the offset to that centre, and its pose."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_Stem(16), _conv(16, 24, 2), _Residual(24), _conv(24, 48, 2), _Residual(48))
        self.coarse = nn.Sequential(_conv(48, 80, 2), _Residual(80), _Residual(80), _conv(80, 48, kernel=1))
        self.head = nn.Sequential(_Residual(48), _conv(48, 64, kernel=1), nn.Conv2d(64, 11, 1))

    def forward(self, x: Tensor) -> Tensor:
        fine = self.fine(x)
        return self.head(fine + F.interpolate(self.coarse(fine), scale_factor=2.0))


class _CardLayers(nn.Module):
    """The layers that the comparer borrows from the inspector, so they must be alike in both."""

    def __init__(self) -> None:
        super().__init__()
        self.at2 = _Stem(16)
        self.at4 = nn.Sequential(_conv(16, 32, 2), _Residual(32))
        self.at8 = nn.Sequential(_conv(32, 56, 2), _Residual(56))
        self.at16 = nn.Sequential(_conv(56, 80, 2), _Residual(80), _Residual(80))


class Inspector(_CardLayers):
    """For a straightened card: facts about it (see `referee.vision.inspector`), and which pixels are its symbols.

    The third output has, for each 4 x 4 cell: it is the top card, it is a hand, and how far the card's own
    coordinates there differ from the window's.
    """

    def __init__(self) -> None:
        super().__init__()
        self.whole = nn.Sequential(
            _conv(80, 40, kernel=1), nn.Flatten(), nn.Linear(40 * 7 * 5, 160), nn.BatchNorm1d(160), nn.ReLU()
        )
        self.facts = nn.Linear(160, 18)
        self.up16, self.up8 = _conv(80, 56, kernel=1), _conv(56, 32, kernel=1)
        self.up4 = _conv(32, 16)
        self.mask = nn.Conv2d(16, 4, 3, padding=1)
        self.maps = nn.Conv2d(56, 16, 3, padding=1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        at2 = self.at2(x)
        at4 = self.at4(at2)
        at8 = self.at8(at4)
        at16 = self.at16(at8)
        up = at8 + F.interpolate(self.up16(at16), scale_factor=2.0)[:, :, :13, :9]
        maps = F.pixel_shuffle(self.maps(up), 2)
        up = at4 + F.interpolate(self.up8(up), scale_factor=2.0)
        up = at2 + F.interpolate(self.up4(up), scale_factor=2.0)
        return self.facts(self.whole(at16)), F.pixel_shuffle(self.mask(up), 2), maps


class Comparer(_CardLayers):
    """For a card and its surroundings, now and earlier: the log odds that nothing but that card has come or gone.

    The second output has, for each 4 x 4 cell, that some other card has. Its first layers start as the inspector's.
    It takes the planes of `referee.vision.comparer.with_novelty`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.place = nn.Parameter(torch.zeros(32, 30, 22))
        self.novelty = nn.Sequential(_conv(16, 32, 2), _Residual(32), _conv(32, 32, kernel=1))
        self.up16, self.up8 = _conv(80, 56, kernel=1), _conv(56, 48)
        self.strays = nn.Conv2d(48, 4, 1)
        self.verdict = nn.Sequential(nn.Linear(2 * 48, 60), nn.ReLU(), nn.Linear(60, 1))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        novelty = x[:, 6:].reshape(-1, 16, 60, 44).contiguous(memory_format=torch.channels_last)
        at8 = self.at8(self.at4(self.at2(x[:, :6])) + self.place + self.novelty(novelty))
        up = self.up8(at8 + F.interpolate(self.up16(self.at16(at8)), scale_factor=2.0)[:, :, :15, :11])
        pooled = torch.cat([up.amax(dim=(2, 3)) / 3, up.mean(dim=(2, 3))], dim=1)
        return self.verdict(pooled)[:, 0], F.pixel_shuffle(self.strays(up), 2)[:, 0] - 3


class Spotter(nn.Module):
    """For a pile at one moment, and before and after: whether a third card's ink lies there, and is in the air.

    The second output has the same for each 4 x 4 cell, then that it is the new card's ink on its way, and a hand.
    The referee uses only the first of those four. The rest help it to learn.
    """

    def __init__(self) -> None:
        super().__init__()
        self.at4 = nn.Sequential(_conv(12, 24, 2, kernel=4), _conv(24, 40, 2), _Residual(40))
        self.at8 = nn.Sequential(_conv(40, 56, 2), _Residual(56))
        self.at16 = nn.Sequential(_conv(56, 80, 2), _Residual(80), _Residual(80))
        self.whole = nn.Linear(80, 56)
        self.up16, self.up8 = _conv(80, 56, kernel=1), nn.Sequential(_conv(56, 56, kernel=1), _Residual(56))
        self.cells = nn.Conv2d(56, 20, 1)
        self.verdict = nn.Sequential(nn.Linear(2 * 56, 60), nn.ReLU(), nn.Linear(60, 2))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        at8 = self.at8(self.at4(x.permute(0, 3, 1, 2)))
        at16 = self.at16(at8)
        whole = self.whole(at16.mean(dim=(2, 3)))[:, :, None, None]
        up = self.up8(at8 + whole + F.interpolate(self.up16(at16), scale_factor=2.0))
        pooled = torch.cat([up.amax(dim=(2, 3)) / 3, up.mean(dim=(2, 3))], dim=1)
        return self.verdict(pooled), F.pixel_shuffle(self.cells(up), 2)[:, :4] - 2


class Describer(nn.Module):
    """For one symbol: a unit vector that is close for like shapes at any angle, and its ink relative to the paper."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(3, 24, 2, kernel=4), _Residual(24), _conv(24, 48, 2), _Residual(48), _conv(48, 64, 2),
            nn.Flatten(), nn.Linear(64 * 16, 128), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, EMBEDDING + 3),
        )  # fmt: skip

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        out = self.body(1 - x)
        return F.normalize(out[:, :EMBEDDING]), 0.5 + 0.25 * out[:, EMBEDDING:]


class Arms(nn.Module):
    """For each bearing from a pile: a hand from there is at the pile, and it has a card in the air."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(9, 16, 2, kernel=4), _conv(16, 32, 2), _Residual(32), _conv(32, 48, 2), _Residual(48),
            _conv(48, 64, 2), nn.Flatten(), nn.Linear(64 * 16, 160), nn.BatchNorm1d(160), nn.ReLU(),
        )  # fmt: skip
        self.head = nn.Linear(160, 2 * 24 + 1)

    def forward(self, x: Tensor) -> Tensor:
        x = (x / 80 - 1.5).contiguous(memory_format=torch.channels_last)
        out = self.head(self.body(x))
        return (out[:, 1:] + out[:, :1] - 2).reshape(-1, 2, 24)
