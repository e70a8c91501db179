# The ten Decembers before the scored one, on which defaults were chosen. Three are left out: new countries
# had shown only one year by then, from which the peers cannot learn a season.
extends: europe.yaml

backtest: {origins: [2002-12, 2004-12, 2005-12, 2006-12, 2008-12, 2009-12, 2011-12]}
