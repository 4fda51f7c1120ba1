package decision

// A sighting is a novelty as it passes from one tally to another, with the sums of the menu that it opened.
type sighting struct {
	Line     int64
	Labels   Labels
	Coverage coverage
}

func (s *situations) sightings() []sighting {
	all := make([]sighting, len(s.novelties))
	for i, n := range s.novelties {
		all[i] = sighting{Line: n.line, Labels: Labels{n.action, n.menu.in.context, n.menu.permitted}}
		if n.opensMenu {
			all[i].Coverage = n.menu.coverage
		}
	}
	return all
}

// join reads later sightings as if they were rows, so they meet the checks and limits that a scan would.
func (s *situations) join(later []sighting) error {
	for i := range later {
		r, err := s.read(later[i].Line, &later[i].Labels)
		if err != nil {
			return err
		}
		r.menu.join(later[i].Coverage)
	}
	return nil
}

// bytes is about the memory of settled situations.
func (s *situations) bytes() int {
	const ofSituation, ofMenu, ofNovelty, ofMap, ofEntry = 128, 104, 48, 256, 48
	total := ofSituation * len(s.list)
	for _, n := range s.novelties {
		if total += ofNovelty + len(n.action); n.opensMenu {
			total += ofMenu + textBytes(n.menu.permitted)
		}
	}
	for _, in := range s.list {
		if total += textBytes(in.context); s.table != nil {
			total += max(ofMap, ofEntry*len(in.logged))
		}
	}
	if s.table != nil {
		for _, c := range s.table.choices {
			total += ofMap + ofEntry*len(c.probabilities)
			for key, offer := range c.offers {
				total += len(key) + max(ofMap, ofEntry*len(offer))
			}
		}
	}
	return total
}

func textBytes(labels []string) (total int) {
	for _, label := range labels {
		total += 16 + len(label)
	}
	return total
}
