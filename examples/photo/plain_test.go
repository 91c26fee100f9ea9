package main

import (
	"image"
	"math"
)

// A plain is a picture for the steps of photo.cl, written again in Go and in double precision.
type plain struct {
	width, height int
	pixels        [][4]float64
}

func render(width, height int, shade func(x, y int) [4]float64) plain {
	p := plain{width: width, height: height}
	for i := range width * height {
		p.pixels = append(p.pixels, shade(i%width, i/width))
	}
	return p
}

func plainOf(m image.Image) plain {
	return render(m.Bounds().Dx(), m.Bounds().Dy(), func(x, y int) [4]float64 {
		r, g, b, a := m.At(x, y).RGBA()
		return [4]float64{float64(r) / 0xffff, float64(g) / 0xffff, float64(b) / 0xffff, float64(a) / 0xffff}
	})
}

func (p plain) at(x, y int) [4]float64 {
	return p.pixels[min(max(y, 0), p.height-1)*p.width+min(max(x, 0), p.width-1)]
}

// mean weighs the pixels within reach of a point by their offsets from it.
func (p plain) mean(x, y float64, reach int, weigh func(dx, dy float64) float64) (sum [4]float64) {
	total := 0.0
	for j := int(y) - reach; j <= int(y)+reach; j++ {
		for i := int(x) - reach; i <= int(x)+reach; i++ {
			weight := weigh(float64(i)-x, float64(j)-y)
			for c, value := range p.at(i, j) {
				sum[c] += weight * value
			}
			total += weight
		}
	}
	return [4]float64{sum[0] / total, sum[1] / total, sum[2] / total, sum[3] / total}
}

func (p plain) resized(width, height int) plain {
	across, down := float64(p.width)/float64(width), float64(p.height)/float64(height)
	tent := func(offset, scale float64) float64 { return max(0, 1-math.Abs(offset)/max(scale, 1)) }
	return render(width, height, func(x, y int) [4]float64 {
		return p.mean((float64(x)+0.5)*across-0.5, (float64(y)+0.5)*down-0.5, int(max(across, down))+2,
			func(dx, dy float64) float64 { return tent(dx, across) * tent(dy, down) })
	})
}

func (p plain) blurred(sigma float64) plain {
	return render(p.width, p.height, func(x, y int) [4]float64 {
		return p.mean(float64(x), float64(y), int(math.Ceil(3*sigma)),
			func(dx, dy float64) float64 { return math.Exp(-(dx*dx + dy*dy) / (2 * sigma * sigma)) })
	})
}

// recoloured changes each channel of each visible pixel, given without its alpha and beside the pixel's brightness.
func (p plain) recoloured(change func(channel, brightness float64) float64) plain {
	return render(p.width, p.height, func(x, y int) [4]float64 {
		pixel := p.at(x, y)
		for c := 0; c < 3 && pixel[3] > 0; c++ {
			pixel[c] = min(change(pixel[c]/pixel[3], brightness(p.at(x, y))), 1) * pixel[3]
		}
		return pixel
	})
}

func brightness(p [4]float64) float64 { return (0.2126*p[0] + 0.7152*p[1] + 0.0722*p[2]) / p[3] }

func (p plain) toneMapped(gain float64) plain {
	return p.recoloured(func(channel, _ float64) float64 {
		light := gain * math.Pow(channel, 2.2)
		return math.Pow(light*(1+light/(gain*gain))/(1+light), 1/2.2)
	})
}

func (p plain) equalised(amount float64) plain {
	var darker [levels + 1]float64
	for _, pixel := range p.pixels {
		if pixel[3] > 0 {
			darker[int(brightness(pixel)*levels)+1]++
		}
	}
	for i := range levels {
		darker[i+1] += darker[i]
	}
	return p.recoloured(func(channel, old float64) float64 {
		level, part := math.Modf(old * levels)
		rank := ((1-part)*darker[int(level)] + part*darker[int(level)+1]) / darker[levels]
		return channel * (1 - amount + amount*rank/old)
	})
}
