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
