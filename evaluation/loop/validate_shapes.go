package loop

import (
	"fmt"
	"math"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// rounding is the relative error allowed in a stated matrix's symmetry and in the
// sign of a covariance's eigenvalues.
const rounding = 1e-9

// An axis is the length that a side of a matrix must have, and what it counts.
type axis struct {
	length int
	each   string
}

// checkVector, like the checks below, lets an omitted value pass.
func checkVector(field string, v []float64, a axis) error {
	if len(v) == 0 {
		return nil
	}
	return checkRow(field, v, a)
}

func checkRow(field string, v []float64, a axis) error {
	if len(v) != a.length {
		return evaluation.Fault(field, fmt.Sprintf("has length %d, and needs %d: one number for each %s", len(v), a.length, a.each))
	}
	for i, x := range v {
		if !linalg.Finite(x) {
			return evaluation.Fault(fmt.Sprintf("%s[%d]", field, i), fmt.Sprintf("is %g, which is not a finite number", x))
		}
	}
	return nil
}

func checkMatrix(field string, m [][]float64, rows, columns axis) error {
	if len(m) != 0 && len(m) != rows.length {
		return evaluation.Fault(field, fmt.Sprintf("has %d rows, and needs %d: one for each %s", len(m), rows.length, rows.each))
	}
	for i, row := range m {
		if err := checkRow(fmt.Sprintf("%s[%d]", field, i), row, columns); err != nil {
			return err
		}
	}
	return nil
}

func checkSymmetric(field string, m [][]float64, a axis) error {
	if err := checkMatrix(field, m, a, a); err != nil {
		return err
	}
	for i := range m {
		for j := range i {
			size := max(math.Abs(m[i][j]), math.Sqrt(math.Abs(m[i][i]))*math.Sqrt(math.Abs(m[j][j])))
			if math.Abs(m[i][j]-m[j][i]) > rounding*size {
				return evaluation.Fault(field, fmt.Sprintf("is not symmetric: [%d][%d] is %g and [%d][%d] is %g", j, i, m[j][i], i, j, m[i][j]))
			}
		}
	}
	return nil
}

func checkCovariance(field string, m [][]float64, a axis) error {
	if err := checkSymmetric(field, m, a); err != nil || len(m) == 0 {
		return err
	}
	// The test is made on correlations, so that it holds at any scale.
	perSpread := make([]float64, a.length)
	for i, row := range m {
		if row[i] < 0 {
			return evaluation.Fault(field, fmt.Sprintf("is not positive semidefinite: the variance [%d][%d] is %g", i, i, row[i]))
		}
		for j, v := range row[:i] {
			if math.Abs(v) > (1+rounding)*math.Sqrt(row[i])*math.Sqrt(m[j][j]) {
				return evaluation.Fault(field, fmt.Sprintf("is not positive semidefinite: [%d][%d] is %g, more than the variances %g and %g allow", i, j, v, m[j][j], row[i]))
			}
		}
		if row[i] > 0 {
			perSpread[i] = 1 / math.Sqrt(row[i])
		}
	}
	if least, _ := linalg.Eigenvalues(linalg.Rescaled(linalg.FromRows(m, a.length, a.length), perSpread)); !(least > -rounding) {
		return evaluation.Fault(field, fmt.Sprintf("is not positive semidefinite: its correlations have the eigenvalue %.3g", least))
	}
	return nil
}
