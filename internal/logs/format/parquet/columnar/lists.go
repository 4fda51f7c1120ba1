package columnar

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// visitList visits the items of the next row that are not null, by index and by place in from. A row may go on in the next page.
func (c *Cursor) visitList(visit func(index, place int) error) error {
	present := byte(c.column.leaf.MaxDefinitionLevel())
	for index := 0; index == 0 || c.at < c.size || c.unread > 0; index, c.at = index+1, c.at+1 {
		if err := c.turn(); err != nil || index > 0 && c.repetition[c.at] == 0 {
			return err
		}
		if c.definitions[c.at] != present {
			continue
		}
		if err := visit(index, c.take()); err != nil {
			return err
		}
	}
	return nil
}

// readItems gives vectors of nulls the wanted items, in one pass over the lists.
func (c *Cursor) readItems(vectors []*Vector, rows int) error {
	items := c.want.Items
	for row := range rows {
		next := 0
		err := c.visitList(func(index, place int) error {
			for ; next < len(items) && items[next] <= index; next++ {
				if v := vectors[next]; items[next] == index {
					v.Null[row], v.Nulls = false, v.Nulls-1
					c.set(v, row, place)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readLists writes each distinct list once. One without items counts as null.
func (c *Cursor) readLists(v *Vector) error {
	c.lists = map[string]string{}
	room := maxTextBytes
	for row := range v.Null {
		if err := c.readList(room); err != nil {
			return err
		}
		if v.Null[row] = len(c.list) == 0; v.Null[row] {
			v.Nulls++
			continue
		}
		c.list[0] = '['
		c.list = append(c.list, ']')
		text, seen := c.lists[string(c.list)]
		if !seen {
			text = string(c.list)
			c.lists[text], room = text, room-len(text)
		}
		v.Texts[row] = text
	}
	return nil
}

// readList sets list to a row's items, each after a comma.
func (c *Cursor) readList(room int) error {
	c.list = c.list[:0]
	return c.visitList(func(_, place int) (err error) {
		if c.list, err = jsontext.AppendQuote(append(c.list, ','), c.from.text(place)); err != nil {
			return errors.New("has a list whose items are not UTF-8 text")
		}
		if len(c.list) > room {
			return errLongTexts
		}
		return nil
	})
}
