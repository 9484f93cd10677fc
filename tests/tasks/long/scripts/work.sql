create table t(n integer primary key, word text, size real);
create index words on t(word);
insert into t with recursive c(n) as (select 1 union all select n + 1 from c limit 3000)
	select n, printf('%x', n * 7919 % 1009), n / 7.0 from c;
select word, avg(size), rank() over (order by count(*)) from t group by word limit 1;
select count(*) from t a, t b where a.word like b.word || '%' and json_array(a.n) glob '*7*';
