package assess

import (
	"context"
	"errors"

	"github.com/plangate/plangate/internal/logs"
)

func (s decisionStudy) summable() bool           { return false }
func (s decisionStudy) columns() ([]byte, error) { return nil, errors.ErrUnsupported }
func (s decisionStudy) head(context.Context, []logs.Entry) (*head, error) {
	return nil, errors.ErrUnsupported
}
func (s decisionStudy) evaluateParts(context.Context, *gathering) (Report, error) {
	return Report{}, errors.ErrUnsupported
}
func (s decisionStudy) summing(context.Context, *head, brief) (summing, error) {
	return nil, errors.ErrUnsupported
}
