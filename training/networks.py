"""The networks that look at pictures. None of them knows a deck's colours, and none names a shape."""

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


class Describer(nn.Module):
    """For one symbol: a unit vector that is close for like shapes at any angle, and its ink relative to the paper.

    The third output is the log odds that those two are as good light would have shown them.
    """

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(3, 24, 2, kernel=4), _Residual(24), _conv(24, 48, 2), _Residual(48), _conv(48, 64, 2),
            nn.Flatten(), nn.Linear(64 * 16, 128), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, EMBEDDING + 3),
        )  # fmt: skip
        self.legible = nn.Sequential(nn.Linear(128, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        *layers, last = self.body
        x = 1 - x
        for layer in layers:
            x = layer(x)
        out = last(x)
        return F.normalize(out[:, :EMBEDDING]), 0.5 + 0.25 * out[:, EMBEDDING:], 3 + 3 * self.legible(x)[:, 0]


class _OverTime(nn.Module):
    """Mixes each cell with the same cell in the crops before and after, and then with its neighbours."""

    def __init__(self, width: int, side: int) -> None:
        super().__init__()
        self._shape = width, side
        self.time, self.space = nn.Conv2d(width, width, (3, 1), padding=(1, 0), bias=False), _conv(width, width)

    def forward(self, x: Tensor, clips: int) -> Tensor:
        width, side = self._shape
        by_step = x.permute(0, 2, 3, 1).reshape(clips, -1, side**2, width).permute(0, 3, 1, 2)
        return x + self.space(self.time(by_step).permute(0, 2, 3, 1).reshape(-1, side, side, width).permute(0, 3, 1, 2))


class Motion(nn.Module):
    """For a clip of a pile, the two outputs of `referee.vision.motion`, and two more that only help it to learn.

    Those are, for each step and bearing, a landing, a feint and a takeback; and for each 3 x 3 cell, a hand and a card
    in the air. Each crop is set beside the one before it and the last, so a card that does not stay on top stands out.
    """

    def __init__(self) -> None:
        super().__init__()
        self.own, self.since, self.until = (nn.Linear(45, 32, bias=False) for _ in range(3))
        self.fine = nn.Sequential(nn.BatchNorm2d(32), nn.ReLU(inplace=True), _conv(32, 48, 2))
        self.at6, self.coarse, self.at12 = _OverTime(48, 8), _conv(48, 80, 2), _OverTime(80, 4)
        self.cells = nn.Conv2d(48, 8, 1)
        self.whole = nn.Sequential(
            _Residual(80),
            _conv(80, 48, kernel=1),
            nn.Flatten(),
            nn.Linear(48 * 16, 160),
            nn.BatchNorm1d(160),
            nn.ReLU(),
        )
        self.mix = nn.Linear(160 + 3, 128)
        self.nearby = nn.Sequential(nn.Linear(3 * 128, 128), nn.ReLU())
        self.over_time = nn.GRU(128, 48, batch_first=True, bidirectional=True)
        self.joined = nn.Sequential(nn.Linear(128 + 96, 128), nn.ReLU())
        self.head = nn.Linear(128, 6 + 5 * 16)

    def forward(self, x: Tensor, context: Tensor) -> tuple[Tensor, ...]:
        clips = context.shape[0]
        x = x.to(torch.bfloat16) if torch.is_autocast_enabled("cpu") else x
        cells = x.reshape(-1, 3, 16, 15).transpose(1, 2).reshape(clips, -1, 256, 45)
        moved = cells - torch.cat([cells[:, :1], cells[:, :-1]], dim=1)
        planes = self.own(cells) + self.since(moved) + self.until(cells - cells[:, -1:])
        fine = self.at6(self.fine(planes.reshape(-1, 16, 16, 32).permute(0, 3, 1, 2)), clips)
        steps = self.whole(self.at12(self.coarse(fine), clips)).reshape(clips, -1, 160)
        with torch.autocast("cpu", enabled=False):
            steps = self.mix(torch.cat([steps.float(), context], dim=2))
            padded = F.pad(steps, (0, 0, 1, 1))
            steps = steps + self.nearby(torch.cat([padded[:, :-2], steps, padded[:, 2:]], dim=2))
            out = self.head(self.joined(torch.cat([steps, self.over_time(steps)[0]], dim=2)))
        by_bearing = out[..., 6:].reshape(clips, -1, 5, 16)
        used = out[..., :6], by_bearing[:, :, :2]
        if torch.onnx.is_in_onnx_export():
            return used
        return *used, by_bearing[:, :, 2:] - 4, F.pixel_shuffle(self.cells(fine), 2) - 2
