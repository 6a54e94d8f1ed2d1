# Each expected value was printed by JES 6's `media.py` and Java classes, on Jython 2.7.3 and Java 17.
# It runs on Python 2 and 3.
from media import *
import java.awt.Color as JavaColor
import Pixel
import zlib


def drawn(draw):
    """The rows of a small picture after drawing on it."""
    picture = makeEmptyPicture(6, 4, acolor=white)
    draw(picture)
    marks = "".join([".#"[getColor(it) != white] for it in getPixels(picture)])
    return " ".join([marks[at : at + 6] for at in range(0, 24, 6)])


def checksum(picture):
    return zlib.crc32(str([getColor(it) for it in getPixels(picture)]).encode()) & 0xFFFFFFFF


class Walker(Turtle):
    def __init__(self, picture):
        Turtle.__init__(self, 0, 3, picture)
        self.x, self.steps = "its own", 2

    def corner(self):
        self.forward(self.steps)
        turnRight(self)
        forward(self, pixels=4)


canvas = Picture(4, 3, blue)
pixel = canvas.getPixel(2, 1)
sound = Sound(10)
turtle = Turtle(3, 4, Picture(20, 20))


def check(expression, expected):
    try:
        actual = str(expression())
    except BaseException as error:
        actual = type(error).__name__
    if actual != expected:
        print("differs: %s is not %s" % (actual, expected))


check(lambda: Picture(), "Picture, filename None height 100 width 200")
check(lambda: (canvas.width, canvas.getHeight(), len(canvas.pixels)), "(4, 3, 12)")
check(lambda: getWidth(Picture(mediaFolder + "baseline.jpg")), "21")
check(lambda: checksum(makePicture(filename="baseline.jpg")), "3638463664")
check(lambda: checksum(makePicture("progressive.jpg")), "83841766")
check(lambda: checksum(makePicture("gray.png")), "4163310978")
check(lambda: checksum(makePicture("plain.bmp")), "3909088756")
check(lambda: checksum(makePicture("baseline.jpg").crop(3, 4, 100, 7).scale(2, 3)), "4271149090")
check(lambda: getPixel(Picture(canvas), 0, 0), "Pixel red=0 green=0 blue=255")
check(
    lambda: (setRed(pixel, 10.5), getRed(pixel), setGreen(pixel, 300), pixel.green, pixel.x, getY(pixel)),
    "(None, 11, None, 255, 2, 1)",
)
check(
    lambda: (pixel.getColor(), getColor(pixel), pixel.getAverage()),
    "(java.awt.Color[r=11,g=255,b=255], Color(11, 255, 255), 173.66666666666666)",
)
check(
    lambda: (pixel.setColor(JavaColor.orange), canvas.getBasicPixel(2, 1), Pixel.getGreen(0x123456)),
    "(None, -14336, 52)",
)
check(
    lambda: (int(pixel.colorDistance(blue)), int(red.distance(blue)), int(distance(c1=red, c2=pink))),
    "(412, 360, 247)",
)
check(lambda: setColor(pixel, pixel.getColor()), "ValueError")
check(lambda: getRed(red), "ValueError")
check(lambda: getPixel(canvas, 4, 0), "ValueError")
check(lambda: getPixels(canvas)[12], "IndexError")
check(
    lambda: ([getX(it) for it in getPixels(canvas)[1:8:3]], getY(getPixels(canvas)[-1])),
    "([1, 0, 3], 2)",
)
check(
    lambda: (makeColor(1.5, 2.5, -3), makeColor(red=7), Color(JavaColor(1.0, 0.5, 0.0)), str(pink)),
    "(Color(2, 3, 0), Color(7, 7, 7), Color(255, 128, 0), 'color r=255 g=175 b=175')",
)
check(
    lambda: (makeLighter(makeColor(0, 2, 100)), makeLighter(black), makeDarker(color=pink)),
    "(Color(0, 4, 142), Color(3, 3, 3), Color(178, 122, 122))",
)
check(
    lambda: (red.makeDarker(), gray.makeLighter(), red.color.getRGB(), pink - gray, pink + gray),
    "(java.awt.Color[r=178,g=0,b=0], java.awt.Color[r=182,g=182,b=182], -65536, Color(127, 47, 47), Color(255, 255, 255))",
)
check(lambda: [(it.setRGB(1, 2, 300), it) for it in [makeColor(0)]], "[(None, Color(1, 2, 255))]")
check(lambda: makeColor("1"), "TypeError")
check(
    lambda: drawn(lambda it: addLine(it, -2, -1, 5, 3, acolor=red)),
    "#..... .##... ...##. .....#",
)
check(lambda: drawn(lambda it: it.addLine(red, 4, 0, 3, 2)), "....#. ...#.. ...#.. ......")
check(lambda: drawn(lambda it: addRect(it, x=1, y=0, w=3, h=2)), ".####. .#..#. .####. ......")
check(
    lambda: drawn(lambda it: it.addRectFilled(JavaColor.green, 1, 1, 30, 2)),
    "...... .##### .##### ......",
)
check(lambda: drawn(lambda it: addOvalFilled(it, 0, 0, 6, 4, blue)), "...... .##### ###### .#####")
check(
    lambda: drawn(lambda it: addArcFilled(it, -4, -4, 8, 8, start=270, angle=90)),
    "####.. ####.. ####.. ###...",
)
check(
    lambda: drawn(lambda it: copyInto(Picture(2, 2, red), it, startX=4, startY=1)),
    "...... ....## ....## ......",
)
check(
    lambda: drawn(lambda it: Picture(9, 2, red).copyInto(it, 3, 3)),
    "...... ...... ...... ...###",
)
check(
    lambda: drawn(lambda it: (getPixels(it), setAllPixelsToAColor(it, red), addLine(it, 0, 0, 9, 0, white))),
    "...... ###### ###### ######",
)
check(lambda: drawn(lambda it: Walker(it).corner()), "...... #####. #..... #.....")
check(lambda: canvas.addLine(0, 0, 1, 1), "TypeError")
check(lambda: addLine(canvas, 0, 0, 1, 1, color=red), "TypeError")
check(lambda: addText(canvas, 1, 1, string=5), "TypeError")
check(lambda: canvas.noSuchMethod(), "AttributeError")
check(
    lambda: (sound, Sound(5, 8000).getSamplingRate(), Sound(sound).length, getDuration(Sound(44100))),
    "(Sound number of samples: 10, 8000.0, 10, 2.0)",
)
check(
    lambda: (setSampleValueAt(sound, 1, 40000), getSampleValueAt(sound=sound, index=1)),
    "(None, -25536)",
)
check(
    lambda: (setSampleValue(getSamples(sound)[2], 40000.5), sound.getSampleValue(2)),
    "(None, 32767)",
)
check(
    lambda: (setSample(getSampleObjectAt(sound, 3), -3.7), Samples(sound).getSample(3)),
    "(None, Sample at 3 with value -3)",
)
check(
    lambda: (sound.cropSound(2, 3).getLength(), sound.cropSound(2, 3).getSampleValueAt(1)),
    "(5, -3)",
)
check(lambda: getSampleValueAt(sound, -1), "ValueError")
check(lambda: sound.getSampleValue(10), "SoundException")
check(lambda: playInRange(sound, 0, 10), "SoundException")
check(
    lambda: (turtle.turn(-100), turtle.forward(500), turtle),
    "(None, None, No name turtle at 0, 19 heading -100.0.)",
)
check(
    lambda: (turnToFace(turtle, 10, 9), getHeading(turtle), turtle.getDistance(3, 15), turtle.XPos),
    "(None, 45.0, 5.0, 0)",
)
check(
    lambda: (turtle.setColor(red), turtle.penColor, turtle.getShellColor(), turtle.isPenDown()),
    "(None, java.awt.Color[r=255,g=0,b=0], java.awt.Color[r=178,g=0,b=0], True)",
)
check(lambda: (setColorWrapAround(1), makeColor(300, 0, 0)), "(None, Color(44, 0, 0))")
check(lambda: quit(), "SystemExit")
print("all compared")
